# The build tree has the layout of an installed one, bin/ and libexec/vgprof/, so it runs in place.

AM_CPPFLAGS = -I$(top_srcdir)/vgprof -I$(top_srcdir)/include

.DELETE_ON_ERROR:

BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST =
check_PROGRAMS =

include_HEADERS = include/vgprof.h include/vgprof.d

bin_PROGRAMS = bin/vgprof
bin_vgprof_SOURCES = vgprof/record/record.h vgprof/record/serve.h vgprof/record/trace_event.h vgprof/record/trace_limit.h
bin_vgprof_SOURCES += vgprof/record/access.h vgprof/record/holders.h vgprof/record/instants.h vgprof/record/number.h vgprof/record/wildcard.h
bin_vgprof_SOURCES += vgprof/record/function_pattern.h
bin_vgprof_SOURCES += vgprof/record/packed_node.h
bin_vgprof_CFLAGS = -std=gnu11 $(WARNINGS) $(LIBRARIES_CFLAGS)
bin_vgprof_LDADD = $(LIBRARIES_LIBS)

include vgprof/tool/local.mk
include vgprof/names/local.mk
include vgprof/symbols/local.mk
include vgprof/types/local.mk
include vgprof/sites/local.mk
include vgprof/profile/local.mk
include vgprof/symbolizer/local.mk
include vgprof/formats/local.mk
include vgprof/cli/local.mk
include tests/fuzz/local.mk
include vgprof/packaging/local.mk

# ---- The tool directory ----

TOOL = vgprof-$(ARCH)-linux
TOOL_32_BIT = vgprof-$(ARCH_32_BIT)-linux

# Hardening, sanitizers and the like need a libc, which the collector does not have.
libexec/vgprof/$(TOOL): override LDFLAGS =
libexec/vgprof/$(TOOL): override CFLAGS = $(COLLECTOR_CFLAGS) $(COLLECTOR_LTO)
vgprof/tool/%.o: override CFLAGS = $(COLLECTOR_CFLAGS)
vgprof/tool/%.o: override CPPFLAGS =
vgprof/tool/heap/%.o vgprof/tool/calls/%.o vgprof/tool/code/%.o vgprof/tool/machine/%.o: \
    override CFLAGS = $(COLLECTOR_CFLAGS) $(COLLECTOR_LTO)

pkglibexec_SCRIPTS = libexec/vgprof/$(TOOL_32_BIT)
EXTRA_DIST += vgprof/tool/refuse_32_bit.sh
libexec/vgprof/$(TOOL_32_BIT): vgprof/tool/refuse_32_bit.sh
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(INSTALL_SCRIPT) $< $@

# $(call fill_tool_dir,TOOL-DIR,BIN-DIR). VALGRIND_LIB replaces Valgrind's directory, so ours links
# to all that is in it. The collector runs the `vgprof` that it finds beside itself.
fill_tool_dir = $(MKDIR_P) "$(1)" && ln -sfr "$(2)/vgprof" "$(1)/vgprof" && \
	find "$(VALGRIND_TOOL_DIR)/" -mindepth 1 -maxdepth 1 ! -name 'vgprof*' \
	    -exec ln -sf -t "$(1)" {} +

all-local: libexec/vgprof/.links
libexec/vgprof/.links: Makefile
	$(AM_V_GEN)$(call fill_tool_dir,$(@D),bin) && touch $@

clean-local:
	rm -rf libexec man

# The prefix is tested here and not in configure, since `make install prefix=P` may change it.
IS_SYSTEM_PREFIX = $(filter /usr /usr/local $(VALGRIND_PREFIX),$(abspath $(prefix)))
LINKS_INTO_VALGRIND = $(filter yes $(if $(IS_SYSTEM_PREFIX),auto),$(VALGRIND_LINK))

install-exec-hook:
	$(call fill_tool_dir,$(DESTDIR)$(pkglibexecdir),$(DESTDIR)$(bindir))
	$(if $(LINKS_INTO_VALGRIND),$(MKDIR_P) "$(DESTDIR)$(VALGRIND_TOOL_DIR)" && \
	    ln -sfr -t "$(DESTDIR)$(VALGRIND_TOOL_DIR)" "$(DESTDIR)$(pkglibexecdir)/$(TOOL)" \
	        "$(DESTDIR)$(pkglibexecdir)/$(TOOL_32_BIT)")

# A link in Valgrind's directory goes only if it is this install's.
uninstall-hook:
	for tool in $(TOOL) $(TOOL_32_BIT); do \
	    link="$(DESTDIR)$(VALGRIND_TOOL_DIR)/$$tool"; \
	    ours=$$(realpath -m "$(DESTDIR)$(pkglibexecdir)/$$tool"); \
	    test "$$(realpath -m "$$link")" != "$$ours" || rm -f "$$link" || exit; \
	done
	test ! -d "$(DESTDIR)$(pkglibexecdir)" || { \
	    find "$(DESTDIR)$(pkglibexecdir)" -maxdepth 1 -type l -delete && \
	    rmdir --ignore-fail-on-non-empty "$(DESTDIR)$(pkglibexecdir)"; }

# ---- Tests and the tarball ----

PYTHON = /usr/bin/python3
PYTEST_OPTIONS =

check-programs: all $(check_PROGRAMS)
check-local: check-programs
	VGPROF_BUILD="$(abs_builddir)" $(PYTHON) -B -m pytest --numprocesses=auto --quiet \
	    $(PYTEST_OPTIONS) "$(abs_srcdir)/tests"

# For .ci/lint: how the sources of an Automake target, such as bin_vgprof, are compiled.
compiler-flags-collector: compiler-flags-libexec_vgprof_vgprof_$(ARCH)_linux ;
compiler-flags-%:
	@echo $(DEFS) $(DEFAULT_INCLUDES) $(or $($*_CPPFLAGS),$(AM_CPPFLAGS)) $(CPPFLAGS) $($*_CFLAGS)

EXTRA_DIST += .ci .clang-format .clang-tidy .flake8 docs setup.sh tests
dist-hook:
	chmod -R u+w "$(distdir)"
	find "$(distdir)" \( -name __pycache__ -o -name .deps \) -prune -exec rm -r {} +
	find "$(distdir)" \( -name '*.o' -o -name .dirstamp \) -delete

.PHONY: check-programs
