bin_vgprof_SOURCES += vgprof/types/d_names.c vgprof/types/d_names.h
