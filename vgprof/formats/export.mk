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
bin_vgprof_SOURCES += vgprof/formats/html_details.c vgprof/formats/html_details.h
bin_vgprof_SOURCES += vgprof/formats/html_fields.c vgprof/formats/html_fields.h
bin_vgprof_SOURCES += vgprof/formats/html_files.c vgprof/formats/html_files.h
bin_vgprof_SOURCES += vgprof/formats/html_graphs.c vgprof/formats/html_graphs.h
bin_vgprof_SOURCES += vgprof/formats/html_holders.c vgprof/formats/html_holders.h
bin_vgprof_SOURCES += vgprof/formats/html_lens.c vgprof/formats/html_lens.h
bin_vgprof_SOURCES += vgprof/formats/html_mentions.c vgprof/formats/html_mentions.h
bin_vgprof_SOURCES += vgprof/formats/html_rows.c vgprof/formats/html_rows.h
bin_vgprof_SOURCES += vgprof/formats/html_timelines.c vgprof/formats/html_timelines.h

# The page with its style and script in it, as the bytes of a C array. A module comes after those
# that it imports.
PAGE = $(srcdir)/vgprof/formats/page
PAGE_MODULES = dom figures profile view stacks search tip flame cells rates mentions
PAGE_MODULES += graph table lines fields details layers timeline holders events
PAGE_MODULES += main
BUILT_SOURCES += generated/page.inc
CLEANFILES += generated/page.inc generated/page.js
EXTRA_DIST += vgprof/formats/page
generated/page.js: $(PAGE)/join_modules.sh $(PAGE_MODULES:%=$(PAGE)/%.js)
	$(AM_V_GEN)$(MKDIR_P) generated && $(SHELL) $^ >$@.tmp && mv $@.tmp $@
generated/page.inc: $(PAGE)/page.html $(PAGE)/page.css generated/page.js
	$(AM_V_GEN)sed -e '/^{{style}}$$/r $(PAGE)/page.css' -e '/^{{script}}$$/r generated/page.js' \
	    -e '/^{{.*}}$$/d' $< | od -An -v -tu1 | sed 's/[0-9]\+/&,/g' >$@.tmp && mv $@.tmp $@
