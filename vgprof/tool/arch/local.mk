collector_sources += vgprof/tool/arch/amd64.c vgprof/tool/arch/amd64.h
collector_sources += vgprof/tool/arch/illegal_instruction.c vgprof/tool/arch/illegal_instruction.h
