completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = vgprof/packaging/completions/vgprof
EXTRA_DIST += vgprof/packaging/make_deb.sh vgprof/packaging/make_man_pages.sh

# The man pages are made from --help, so there is one for whatever commands there are. A cross
# build cannot run the commands, and has none.
if !CROSS_COMPILING
noinst_DATA = man/vgprof.1
man/vgprof.1: vgprof/packaging/make_man_pages.sh bin/vgprof libexec/vgprof/$(TOOL) \
              libexec/vgprof/.links
	$(AM_V_GEN)VALGRIND_LIB="$(abs_builddir)/libexec/vgprof" \
	    bash $< bin/vgprof "$(VALGRIND_PREFIX)/bin/valgrind" $(@D)

install-data-local: man/vgprof.1
	$(MKDIR_P) "$(DESTDIR)$(mandir)/man1"
	$(INSTALL_DATA) man/*.1 "$(DESTDIR)$(mandir)/man1"
endif

uninstall-local:
	rm -f "$(DESTDIR)$(mandir)"/man1/vgprof.1 "$(DESTDIR)$(mandir)"/man1/vgprof-*.1

DEB = $(PACKAGE)_$(VERSION)_$(ARCH).deb
CLEANFILES += $(DEB)
deb: vgprof/packaging/make_deb.sh all
	$(AM_V_GEN)MAKE="$(MAKE)" bash $< $(VERSION) $(ARCH) "$(DEB)"

.PHONY: deb
