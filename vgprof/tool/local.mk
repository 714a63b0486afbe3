pkglibexec_PROGRAMS = libexec/vgprof/vgprof-amd64-linux

libexec_vgprof_vgprof_amd64_linux_SOURCES = \
	vgprof/tool/access.c \
	vgprof/tool/access.h \
	vgprof/tool/access_ir.c \
	vgprof/tool/access_ir.h \
	vgprof/tool/access_paths.S \
	vgprof/tool/allocators.c \
	vgprof/tool/allocators.def \
	vgprof/tool/allocators.h \
	vgprof/tool/amd64.c \
	vgprof/tool/amd64.h \
	vgprof/tool/block_table.c \
	vgprof/tool/block_table.h \
	vgprof/tool/block_type.c \
	vgprof/tool/block_type.h \
	vgprof/tool/callgrind_options.c \
	vgprof/tool/callgrind_options.h \
	vgprof/tool/code.c \
	vgprof/tool/code.h \
	vgprof/tool/companion.c \
	vgprof/tool/companion.h \
	vgprof/tool/core.c \
	vgprof/tool/core.h \
	vgprof/tool/counting.c \
	vgprof/tool/counting.h \
	vgprof/tool/cpu.h \
	vgprof/tool/d_clue.c \
	vgprof/tool/d_clue.h \
	vgprof/tool/d_gc.c \
	vgprof/tool/d_gc.h \
	vgprof/tool/d_mapping.c \
	vgprof/tool/d_mapping.h \
	vgprof/tool/d_pools.c \
	vgprof/tool/d_pools.h \
	vgprof/tool/d_type.c \
	vgprof/tool/d_type.h \
	vgprof/tool/debug_file.c \
	vgprof/tool/debug_file.h \
	vgprof/tool/displaced.c \
	vgprof/tool/displaced.h \
	vgprof/tool/dump.c \
	vgprof/tool/dump.h \
	vgprof/tool/eh_frame.c \
	vgprof/tool/eh_frame.h \
	vgprof/tool/elf_file.c \
	vgprof/tool/elf_file.h \
	vgprof/tool/fast_path.c \
	vgprof/tool/fast_path.h \
	vgprof/tool/flow.c \
	vgprof/tool/flow.h \
	vgprof/tool/heap.c \
	vgprof/tool/heap.h \
	vgprof/tool/hook.c \
	vgprof/tool/hook.h \
	vgprof/tool/host_code.c \
	vgprof/tool/host_code.h \
	vgprof/tool/instrument.c \
	vgprof/tool/instrument.h \
	vgprof/tool/ir.h \
	vgprof/tool/layout.c \
	vgprof/tool/layout.h \
	vgprof/tool/ledger.c \
	vgprof/tool/ledger.h \
	vgprof/tool/limit.c \
	vgprof/tool/limit.h \
	vgprof/tool/main.c \
	vgprof/tool/mark.c \
	vgprof/tool/mark.h \
	vgprof/tool/monitor.c \
	vgprof/tool/monitor.h \
	vgprof/tool/narrow_writes.c \
	vgprof/tool/narrow_writes.h \
	vgprof/tool/nest.c \
	vgprof/tool/nest.h \
	vgprof/tool/object.c \
	vgprof/tool/object.h \
	vgprof/tool/options.c \
	vgprof/tool/options.h \
	vgprof/tool/origin.c \
	vgprof/tool/origin.h \
	vgprof/tool/output.c \
	vgprof/tool/output.h \
	vgprof/tool/parked.c \
	vgprof/tool/parked.h \
	vgprof/tool/pattern.c \
	vgprof/tool/pattern.h \
	vgprof/tool/pools.c \
	vgprof/tool/pools.h \
	vgprof/tool/recorder.c \
	vgprof/tool/recorder.h \
	vgprof/tool/region.c \
	vgprof/tool/region.h \
	vgprof/tool/request.c \
	vgprof/tool/request.h \
	vgprof/tool/script.c \
	vgprof/tool/script.h \
	vgprof/tool/scripted_templates.S \
	vgprof/tool/segment.c \
	vgprof/tool/segment.h \
	vgprof/tool/shadow.c \
	vgprof/tool/shadow.h \
	vgprof/tool/share.c \
	vgprof/tool/share.h \
	vgprof/tool/simplify.c \
	vgprof/tool/simplify.h \
	vgprof/tool/site.c \
	vgprof/tool/site.h \
	vgprof/tool/stack.c \
	vgprof/tool/stack.h \
	vgprof/tool/stretch.c \
	vgprof/tool/stretch.h \
	vgprof/tool/templates.S \
	vgprof/tool/text.c \
	vgprof/tool/text.h \
	vgprof/tool/thread.c \
	vgprof/tool/thread.h \
	vgprof/tool/timeline.c \
	vgprof/tool/timeline.h \
	vgprof/tool/trace.c \
	vgprof/tool/trace.h \
	vgprof/tool/tree.c \
	vgprof/tool/tree.h \
	vgprof/tool/trigger.c \
	vgprof/tool/trigger.h \
	vgprof/tool/type_name.c \
	vgprof/tool/type_name.h \
	vgprof/tool/vector.c \
	vgprof/tool/vector.h

# Private functions of Valgrind's core, which core.c stands in front of or calls. configure checks
# that each one named in this file exists.
COLLECTOR_WRAPS = \
	LibVEX_Chain \
	LibVEX_Translate \
	LibVEX_UnChain \
	cprop_BB \
	do_iropt_BB \
	emit_AMD64Instr \
	isFlatIRSB \
	sanityCheckIRSB \
	vgModuleLocal_read_debuginfo_dwarf3 \
	vgPlain_am_find_nsegment \
	vgPlain_am_get_advisory \
	vgPlain_di_notify_mmap \
	vgPlain_gdbserver_report_signal \
	vgPlain_nuke_all_threads_except \
	vgPlain_record_ExeContext \
	vgPlain_record_depth_1_ExeContext \
	vgPlain_synth_fault

libexec_vgprof_vgprof_amd64_linux_CPPFLAGS = $(AM_CPPFLAGS) $(VALGRIND_CFLAGS:-I%=-isystem %) \
	-U_FORTIFY_SOURCE -DVGA_amd64=1 -DVGO_linux=1 -DVGP_amd64_linux=1 -DVGPV_amd64_linux_vanilla=1
# Without stddef.h, Valgrind defines an offsetof that clang does not take for a constant.
libexec_vgprof_vgprof_amd64_linux_CFLAGS = -std=gnu11 -include stddef.h $(WARNINGS) \
	-fno-stack-protector -fno-builtin -fno-strict-aliasing -fno-pie
libexec_vgprof_vgprof_amd64_linux_LDFLAGS = -static -nodefaultlibs -nostartfiles -u _start \
	-Wl,--build-id=none -Wl,-Ttext-segment=$(VALGRIND_LOAD_ADDRESS) \
	$(foreach symbol,$(COLLECTOR_WRAPS),-Wl,--wrap=$(symbol))
libexec_vgprof_vgprof_amd64_linux_LDADD = $(VALGRIND_LIBS)
