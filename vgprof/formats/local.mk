bin_vgprof_SOURCES += vgprof/formats/output.c vgprof/formats/output.h
include vgprof/formats/export.mk
bin_vgprof_SOURCES += vgprof/formats/open.c vgprof/formats/open.h
