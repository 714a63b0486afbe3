collector_sources += vgprof/tool/core/core.c vgprof/tool/core/core.h
