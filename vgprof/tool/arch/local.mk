collector_sources += vgprof/tool/arch/amd64.c vgprof/tool/arch/amd64.h
