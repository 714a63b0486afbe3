bin_vgprof_SOURCES += vgprof/formats/export.c vgprof/formats/export.h
bin_vgprof_SOURCES += vgprof/formats/stack_tree.c vgprof/formats/stack_tree.h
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
