collector_sources += vgprof/tool/arch/arch.h vgprof/tool/arch/illegal_instruction.h

if ARCH_AMD64
collector_sources += vgprof/tool/arch/amd64/machine.h vgprof/tool/arch/amd64/code.c
collector_sources += vgprof/tool/arch/amd64/repetition.c
collector_sources += vgprof/tool/arch/amd64/illegal_instruction.c
endif
