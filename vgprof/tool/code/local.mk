collector_sources += vgprof/tool/code/code.c vgprof/tool/code/code.h
collector_sources += vgprof/tool/code/debug_file.c vgprof/tool/code/debug_file.h
collector_sources += vgprof/tool/code/eh_frame.c vgprof/tool/code/eh_frame.h
collector_sources += vgprof/tool/code/elf_file.c vgprof/tool/code/elf_file.h
collector_sources += vgprof/tool/code/hook.c vgprof/tool/code/hook.h
collector_sources += vgprof/tool/code/layout.c vgprof/tool/code/layout.h
collector_sources += vgprof/tool/code/object.c vgprof/tool/code/object.h
collector_sources += vgprof/tool/code/perf_map.c vgprof/tool/code/perf_map.h
