bin_vgprof_SOURCES += vgprof/names/brackets.c vgprof/names/brackets.h
