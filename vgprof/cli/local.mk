AM_CPPFLAGS += -DPKGLIBEXECDIR='"$(pkglibexecdir)"'

bin_vgprof_SOURCES += vgprof/cli/main.c vgprof/cli/commands.def
bin_vgprof_SOURCES += vgprof/cli/cli.c vgprof/cli/cli.h
bin_vgprof_SOURCES += vgprof/cli/input.c vgprof/cli/input.h
bin_vgprof_SOURCES += vgprof/cli/changes.c vgprof/cli/changes.h
bin_vgprof_SOURCES += vgprof/cli/chart.c vgprof/cli/chart.h
bin_vgprof_SOURCES += vgprof/cli/grid.c vgprof/cli/grid.h
bin_vgprof_SOURCES += vgprof/cli/launch.c vgprof/cli/launch.h
bin_vgprof_SOURCES += vgprof/cli/progress.c vgprof/cli/progress.h
bin_vgprof_SOURCES += vgprof/cli/records.c vgprof/cli/records.h
bin_vgprof_SOURCES += vgprof/cli/run_files.c vgprof/cli/run_files.h
bin_vgprof_SOURCES += vgprof/cli/summary.c vgprof/cli/summary.h
bin_vgprof_SOURCES += vgprof/cli/terminal.c vgprof/cli/terminal.h
bin_vgprof_SOURCES += vgprof/cli/view.c vgprof/cli/view.h
bin_vgprof_SOURCES += vgprof/cli/run.c
bin_vgprof_SOURCES += vgprof/cli/report.c
bin_vgprof_SOURCES += vgprof/cli/tree.c
bin_vgprof_SOURCES += vgprof/cli/callers.c
bin_vgprof_SOURCES += vgprof/cli/annotate.c
bin_vgprof_SOURCES += vgprof/cli/heap.c
bin_vgprof_SOURCES += vgprof/cli/diff.c
bin_vgprof_SOURCES += vgprof/cli/export.c
bin_vgprof_SOURCES += vgprof/cli/merge.c
bin_vgprof_SOURCES += vgprof/cli/symbolize.c
bin_vgprof_SOURCES += vgprof/cli/serve.c vgprof/cli/serve.h
bin_vgprof_SOURCES += vgprof/cli/control.c vgprof/cli/trace.c vgprof/cli/trace_view.c vgprof/cli/trace_view.h
