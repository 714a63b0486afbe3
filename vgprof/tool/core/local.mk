collector_sources += vgprof/tool/core/debug_info.c vgprof/tool/core/debug_info.h
collector_sources += vgprof/tool/core/exec.c vgprof/tool/core/exec.h
collector_sources += vgprof/tool/core/address_limit.c vgprof/tool/core/address_limit.h
collector_sources += vgprof/tool/core/fatal_signal.c vgprof/tool/core/fatal_signal.h
collector_sources += vgprof/tool/core/faults.c vgprof/tool/core/faults.h
collector_sources += vgprof/tool/core/huge_pages.h
collector_sources += vgprof/tool/core/line_tables.c
collector_sources += vgprof/tool/core/memory.c vgprof/tool/core/memory.h
collector_sources += vgprof/tool/core/reservation.c vgprof/tool/core/reservation.h
collector_sources += vgprof/tool/core/shortage.c vgprof/tool/core/shortage.h
collector_sources += vgprof/tool/core/system.c vgprof/tool/core/system.h
collector_sources += vgprof/tool/core/translations.c vgprof/tool/core/translations.h
collector_sources += vgprof/tool/core/tool_name.c vgprof/tool/core/tool_name.h
collector_sources += vgprof/tool/core/wrap.h

# Private functions of Valgrind's core that this folder stands in front of. configure checks each.
COLLECTOR_WRAPS = \
	vgModuleLocal_generic_PRE_sys_mmap \
	vgModuleLocal_read_debuginfo_dwarf3 \
	vgPlain_am_alloc_VgStack \
	vgPlain_am_find_nsegment \
	vgPlain_am_get_advisory \
	vgPlain_am_mmap_anon_float_valgrind \
	vgPlain_di_notify_mmap \
	vgPlain_do_syscall \
	vgPlain_gdbserver_report_signal \
	vgPlain_get_and_pp_StackTrace \
	vgPlain_get_filename_linenum \
	vgPlain_nuke_all_threads_except \
	vgPlain_record_ExeContext \
	vgPlain_record_depth_1_ExeContext \
	vgPlain_should_we_trace_this_child \
	vgPlain_synth_fault
