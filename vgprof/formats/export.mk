bin_vgprof_SOURCES += vgprof/formats/export.c vgprof/formats/export.h
bin_vgprof_SOURCES += vgprof/formats/flame_graph.c vgprof/formats/flame_graph.h
bin_vgprof_SOURCES += vgprof/formats/coarse_profile.c vgprof/formats/coarse_profile.h
bin_vgprof_SOURCES += vgprof/formats/folded.c
bin_vgprof_SOURCES += vgprof/formats/massif.c
bin_vgprof_SOURCES += vgprof/formats/pprof.c
bin_vgprof_SOURCES += vgprof/formats/speedscope.c

PPROF_SOURCES = generated/pprof.pb-c.c generated/pprof.pb-c.h
nodist_bin_vgprof_SOURCES = $(PPROF_SOURCES)
BUILT_SOURCES += $(PPROF_SOURCES)
CLEANFILES += $(PPROF_SOURCES)
EXTRA_DIST += vgprof/formats/pprof.proto
generated/%.pb-c.c generated/%.pb-c.h: $(srcdir)/vgprof/formats/%.proto
	$(AM_V_GEN)$(MKDIR_P) generated && $(PROTOC_C) --proto_path=$(<D) --c_out=generated $<

bin_vgprof_SOURCES += vgprof/formats/html.c
bin_vgprof_SOURCES += vgprof/formats/html_tables.c vgprof/formats/html_tables.h

# The page with its style and script in it, as the bytes of a C array.
PAGE = $(srcdir)/vgprof/formats/page/page
BUILT_SOURCES += generated/page.inc
CLEANFILES += generated/page.inc
EXTRA_DIST += vgprof/formats/page
generated/page.inc: $(PAGE).html $(PAGE).css $(PAGE).js
	$(AM_V_GEN)$(MKDIR_P) generated && \
	sed -e '/^{{style}}$$/r $(PAGE).css' -e '/^{{script}}$$/r $(PAGE).js' -e '/^{{.*}}$$/d' $< | \
	    od -An -v -tu1 | sed 's/[0-9]\+/&,/g' >$@.tmp && mv $@.tmp $@
