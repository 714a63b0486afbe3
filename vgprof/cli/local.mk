bin_vgprof_SOURCES += vgprof/cli/main.c vgprof/cli/commands.def
bin_vgprof_SOURCES += vgprof/cli/cli.c vgprof/cli/cli.h
bin_vgprof_SOURCES += vgprof/cli/input.c vgprof/cli/input.h
bin_vgprof_SOURCES += vgprof/cli/run.c
bin_vgprof_SOURCES += vgprof/cli/export.c
