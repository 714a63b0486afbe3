collector_sources += vgprof/tool/arch/arch.h vgprof/tool/arch/illegal_instruction.h
collector_sources += vgprof/tool/arch/relay.h

if ARCH_AMD64
collector_sources += vgprof/tool/arch/amd64/machine.h vgprof/tool/arch/amd64/code.c
collector_sources += vgprof/tool/arch/amd64/repetition.c
collector_sources += vgprof/tool/arch/amd64/thunk.c vgprof/tool/arch/amd64/thunk.h
collector_sources += vgprof/tool/arch/amd64/illegal_instruction.c
endif

if ARCH_ARM64
collector_sources += vgprof/tool/arch/arm64/machine.h vgprof/tool/arch/arm64/instruction.h
collector_sources += vgprof/tool/arch/arm64/code.c vgprof/tool/arch/arm64/illegal_instruction.c
collector_sources += vgprof/tool/arch/arm64/relay.c
# Parts of libgcc call a libc, for which this library of Valgrind stands in.
arch_libs = -lgcc-sup-arm64-linux
endif
