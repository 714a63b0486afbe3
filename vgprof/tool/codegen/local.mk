if FAST_CODEGEN
collector_sources += vgprof/tool/codegen/codegen.c vgprof/tool/codegen/codegen.h
collector_sources += vgprof/tool/codegen/compute.c vgprof/tool/codegen/compute.h
collector_sources += vgprof/tool/codegen/control_words.c vgprof/tool/codegen/control_words.h
collector_sources += vgprof/tool/codegen/emit.c vgprof/tool/codegen/emit.h
collector_sources += vgprof/tool/codegen/emit_call.c vgprof/tool/codegen/emit_call.h
collector_sources += vgprof/tool/codegen/emit_integer.c vgprof/tool/codegen/emit_integer.h
collector_sources += vgprof/tool/codegen/emit_vector.c vgprof/tool/codegen/emit_vector.h
collector_sources += vgprof/tool/codegen/flags.c vgprof/tool/codegen/flags.h
collector_sources += vgprof/tool/codegen/flags_routine.c vgprof/tool/codegen/flags_routine.h
collector_sources += vgprof/tool/codegen/lanes.c vgprof/tool/codegen/lanes.h
collector_sources += vgprof/tool/codegen/linker.c vgprof/tool/codegen/linker.h
collector_sources += vgprof/tool/codegen/liveness.c vgprof/tool/codegen/liveness.h
collector_sources += vgprof/tool/codegen/lower.c vgprof/tool/codegen/lower.h
collector_sources += vgprof/tool/codegen/lower_integer.c vgprof/tool/codegen/lower_integer.h
collector_sources += vgprof/tool/codegen/lower_vector.c vgprof/tool/codegen/lower_vector.h
collector_sources += vgprof/tool/codegen/recovery.c vgprof/tool/codegen/recovery.h
collector_sources += vgprof/tool/codegen/registers.c vgprof/tool/codegen/registers.h
collector_sources += vgprof/tool/codegen/routines.c vgprof/tool/codegen/routines.h
collector_sources += vgprof/tool/codegen/state.c vgprof/tool/codegen/state.h
collector_sources += vgprof/tool/codegen/value.c vgprof/tool/codegen/value.h
collector_sources += vgprof/tool/codegen/vector_operations.def
collector_sources += vgprof/tool/codegen/words.c vgprof/tool/codegen/words.h
collector_sources += vgprof/tool/codegen/x86.c vgprof/tool/codegen/x86.h
collector_sources += vgprof/tool/core/hoisting.c vgprof/tool/core/hoisting.h
collector_sources += vgprof/tool/core/translator.c vgprof/tool/core/translator.h

# What core/translator.c stands in front of. If one is missing, configure leaves this folder out.
COLLECTOR_WRAPS += \
	LibVEX_Translate \
	do_iropt_BB \
	do_minimal_initial_iropt_BB \
	sanityCheckIRSB \
	vgPlain_search_transtab \
	vgPlain_sigaction
endif
