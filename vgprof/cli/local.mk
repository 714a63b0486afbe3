bin_vgprof_SOURCES += vgprof/cli/main.c
