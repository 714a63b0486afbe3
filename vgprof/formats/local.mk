bin_vgprof_SOURCES += vgprof/formats/output.c vgprof/formats/output.h
