/* Connects the collector to Valgrind's core. */
#include "config.h"

#include <pub_tool_basics.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_machine.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_threadstate.h>
#include <pub_tool_tooliface.h>
#include <pub_tool_vkiscnums.h>

#include "tool/base/callgrind_options.h"
#include "tool/base/feature.h"
#include "tool/base/options.h"
#include "tool/calls/flow.h"
#include "tool/calls/parked.h"
#include "tool/calls/region.h"
#include "tool/calls/request.h"
#include "tool/calls/segment.h"
#include "tool/calls/stretch.h"
#include "tool/calls/thread.h"
#if HAVE_FAST_CODEGEN
#include "tool/codegen/codegen.h"
#endif
#include "tool/code/perf_map.h"
#include "tool/control/addresses.h"
#include "tool/control/counting.h"
#include "tool/control/delivery.h"
#include "tool/control/dump.h"
#include "tool/control/pattern.h"
#include "tool/control/process.h"
#include "tool/control/script.h"
#include "tool/control/stand_in.h"
#include "tool/control/system_time.h"
#include "tool/control/trace.h"
#include "tool/control/trigger.h"
#include "tool/core/debug_info.h"
#include "tool/core/faults.h"
#include "tool/core/memory.h"
#include "tool/core/shortage.h"
#include "tool/heap/allocators.h"
#include "tool/heap/boehm/boehm.h"
#include "tool/heap/d/d_gc.h"
#include "tool/heap/depth.h"
#include "tool/heap/heap.h"
#include "tool/heap/holders/holders.h"
#include "tool/heap/mappings.h"
#include "tool/heap/pools.h"
#include "tool/instrument/instrument.h"
#include "tool/instrument/simulation.h"
#include "tool/machine/cache.h"
#include "tool/machine/jump.h"
#include "tool/machine/predictor.h"

/* The core sizes its cache of translations by this. */
enum { AVERAGE_TRANSLATION_SIZE = 300 };

enum { MMAP_DESCRIPTOR = 4 }; /* among its arguments */

/* ---- Memory ---- */

static void unmap(Addr start, SizeT size)
{
    if (code_forget(start, size)) {
        tree_forget_targets(start, size);
        FEATURES_CALL(unmap_code);
    }
    FEATURES_CALL(unmap, start, size);
}

static void protect(Addr start, SizeT size, Bool readable, Bool writable, Bool executable)
{
    (void)start, (void)size, (void)readable, (void)writable, (void)executable;
    FEATURES_CALL(protect);
}

/* An object is read at once, since its file may be gone by the time its code runs. */
static void map(Addr start, SizeT size, Bool readable, Bool writable, Bool executable, ULong handle)
{
    (void)readable, (void)writable, (void)handle;
    unmap(start, size);
    const Mapping *const mapping = executable ? object_mapping_at(start) : NULL;
    if (!mapping || !mapping->object)
        return;
    if (code_may_have_been_generated(start, size))
        tree_forget_targets(start, size);
    if (mapping->object->layout.has_wrappers &&
        !VG_(strstr)(mapping->object->path, "/vgpreload_core-"))
        core_read_symbols();
    FEATURES_CALL(map_object, start);
}

/* ---- The process ---- */

static void instruction_faulted(ThreadId id)
{
    stretch_interrupt(VG_(get_IP)(id));
}

static void before_system_call(ThreadId id, UInt number, UWord *arguments, UInt count)
{
    (void)count;
    delivery_before_system_call(number, arguments);
    addresses_make_way(number, arguments);
    FEATURES_CALL(before_system_call, id, number, arguments);
    core_place_next_mapping(0);
    if (number == __NR_mmap) {
        object_note_mapped_descriptor((Int)arguments[MMAP_DESCRIPTOR]);
        FEATURES_CALL(before_mmap, arguments);
    }
    process_before_system_call(number, arguments);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the core sets the signature */
static void after_system_call(ThreadId id, UInt number, UWord *arguments, UInt count, SysRes result)
{
    (void)count;
    FEATURES_CALL(after_system_call, id, number, arguments, result);
    process_after_system_call(number, arguments, result);
}

static void create_thread(ThreadId parent, ThreadId child)
{
    thread_create(child);
    FEATURES_CALL(create_thread, child);
    script_create_thread(parent, child);
}

static void end_thread(ThreadId id)
{
    FEATURES_CALL(end_thread, id);
    thread_end(id);
}

static void finish(Int exit_status)
{
    (void)exit_status;
    process_finish();
}

#if HAVE_FAST_CODEGEN
/* On a processor that it cannot serve, the profile is the same without it. */
static void start_fast_codegen(void)
{
    if (!codegen_suits_host())
        return;
    codegen_add_variable(&instruction_clock.now, VARIABLE_OF_PROGRESS);
    codegen_add_variable(&tree_running_node, VARIABLE_IN_REGISTER);
    codegen_add_variable(&running_frames.top, VARIABLE_IN_REGISTER);
    codegen_add_variable(&running_frames.limit, VARIABLE_IN_MEMORY);
    codegen_add_variable(&stretch_running, VARIABLE_FOR_FAULTS);
    if (access_is_counted)
        codegen_add_variable(&access_log.next, VARIABLE_IN_REGISTER);
    if (trace_follows_calls())
        codegen_add_variable(&trace_log.next, VARIABLE_IN_REGISTER);
    if (options.simulates_caches)
        codegen_add_variable(&cache_time, VARIABLE_IN_REGISTER);
    if (options.simulates_branches)
        codegen_add_variable(&predictor.history, VARIABLE_IN_REGISTER);
    VG_(details_avg_translation_sizeB)(CODEGEN_STUB_SIZE);
    codegen_start((CodegenClient){instrument_choose_form, instrument_expect_unoptimised});
}
#else
static void start_fast_codegen(void)
{
    VG_(fmsg_bad_option)("--codegen=fast", "This build of vgprof has only --codegen=vex.\n");
}
#endif

static void start(void)
{
    shortage_init(segment_note_shortage);
    process_init();
    dump_init();
    code_init();
    perf_map_init(tree_forget_targets);
    if (options.simulates_caches)
        cache_init();
    if (options.simulates_branches)
        predictor_init();
    system_time_init();
    if (options.counts_atomics)
        simulation_count_atomics();
    tree_init();
    segment_init(options.budget_mb << 20, dump_check_room);
    site_init();
    stretch_init();
    if (options.counts_jumps)
        jump_init();
    thread_init();
    parked_init();
    region_init();
    if (options.finds_holders)
        holders_init();
    heap_init();
    mappings_init();
    if (options.measures_stacks)
        depth_init();
    allocators_init();
    pools_init();
    if (options.counts_accesses)
        access_init(options.simulates_caches);
    d_gc_init();
    boehm_init();
    trace_init();
    trigger_init();
    script_init();
    instrument_init();
    if (options.uses_fast_codegen)
        start_fast_codegen();
    core_call_at_faults(instruction_faulted);
}

static Bool read_option(const HChar *argument)
{
    return options_read(argument) || pattern_read_option(argument) ||
           callgrind_options_read(argument);
}

static void print_usage(void)
{
    options_print_usage();
    callgrind_options_print_usage();
}

static void describe(void)
{
    stand_in_set_defaults();
    VG_(details_name)("vgprof");
    VG_(details_version)(PACKAGE_VERSION);
    VG_(details_description)("a call-tree and heap profiler");
    VG_(details_copyright_author)("Copyright (C) the vgprof authors, and GNU GPL'd.");
    VG_(details_bug_reports_to)("vgprof's issue tracker");
    VG_(details_avg_translation_sizeB)(AVERAGE_TRANSLATION_SIZE);

    VG_(basic_tool_funcs)(start, instrument, finish);
    VG_(needs_command_line_options)(read_option, print_usage, options_print_debug_usage);
    VG_(needs_client_requests)(request_serve);
    VG_(needs_syscall_wrapper)(before_system_call, after_system_call);
    VG_(track_new_mem_startup)(map);
    VG_(track_new_mem_mmap)(map);
    VG_(track_die_mem_munmap)(unmap);
    VG_(track_change_mem_mprotect)(protect);
    VG_(track_start_client_code)(trigger_start_thread);
    VG_(track_pre_thread_ll_create)(create_thread);
    VG_(track_pre_thread_ll_exit)(end_thread);
    VG_(track_pre_deliver_signal)(flow_deliver_signal);
    VG_(track_post_deliver_signal)(flow_return_from_signal);
    VG_(atfork)(NULL, NULL, dump_start_child);
}

VG_DETERMINE_INTERFACE_VERSION(describe)
