/* Connects the collector to Valgrind's core. */
#include "config.h"

#include <pub_tool_basics.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_machine.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_threadstate.h>
#include <pub_tool_tooliface.h>
#include <pub_tool_vkiscnums.h>

#include "tool/base/limit.h"
#include "tool/base/options.h"
#include "tool/base/recorder.h"
#include "tool/base/text.h"
#include "tool/calls/flow.h"
#include "tool/calls/parked.h"
#include "tool/calls/share.h"
#include "tool/calls/stretch.h"
#include "tool/calls/thread.h"
#include "tool/control/companion.h"
#include "tool/control/dump.h"
#include "tool/control/request.h"
#include "tool/control/script.h"
#include "tool/control/segment.h"
#include "tool/core/core.h"
#include "tool/core/debug_info.h"
#include "tool/core/exec.h"
#include "tool/core/memory.h"
#include "tool/heap/allocators.h"
#include "tool/heap/d/d_gc.h"
#include "tool/heap/d/d_mapping.h"
#include "tool/heap/d/d_type.h"
#include "tool/heap/pools.h"
#include "tool/heap/vtable.h"
#include "tool/instrument/fast_path.h"
#include "tool/instrument/instrument.h"

/* The core sizes its cache of translations by this. */
enum { AVERAGE_TRANSLATION_SIZE = 200 };

enum { MMAP_DESCRIPTOR = 4 }; /* among its arguments */

enum { LINUX_CLONE_NEWPID = 0x20000000 };

static Bool is_in_exec;

/* ---- Memory ---- */

static void unmap(Addr start, SizeT size)
{
    if (code_forget(start, size)) {
        tree_forget_targets(start, size);
        d_type_forget();
    }
    parked_drop_range(start, size);
    pools_unmap(start, size);
    vtable_forget_mappings();
}

static void protect(Addr start, SizeT size, Bool readable, Bool writable, Bool executable)
{
    (void)start, (void)size, (void)readable, (void)writable, (void)executable;
    vtable_forget_mappings();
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
}

/* ---- The process ---- */

static void instruction_faulted(Addr address, UInt stretch)
{
    stretch_interrupt(stretch ? stretch : cpu.stretch, address, share_claim);
}

static void before_system_call(ThreadId id, UInt number, UWord *arguments, UInt count)
{
    (void)id, (void)count;
    core_place_next_mapping(number == __NR_mmap ? d_mapping_place(arguments) : 0);
    if (number == __NR_mmap)
        object_note_mapped_descriptor((Int)arguments[MMAP_DESCRIPTOR]);
    const Bool changes_root = number == __NR_chroot || number == __NR_pivot_root;
    if (changes_root)
        recorder_avoid_folders();
    if (changes_root || (number == __NR_unshare && (arguments[0] & LINUX_CLONE_NEWPID)))
        companion_start_early();
    is_in_exec = number == __NR_execve || number == __NR_execveat;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the core sets the signature */
static void after_system_call(ThreadId id, UInt number, UWord *arguments, UInt count, SysRes result)
{
    (void)id, (void)number, (void)arguments, (void)count, (void)result;
    is_in_exec = False;
}

static void ending_other_threads(void)
{
    if (!is_in_exec)
        return;
    is_in_exec = False;
    dump(DUMP_BEFORE_EXEC, "Exec", NULL);
    script_hand_down();
    output_hand_down();
}

static void save_at_limit(const HChar *note)
{
    dump(DUMP_LAST, "Limit reached", note);
}

static void finish(Int exit_status)
{
    (void)exit_status;
    script_finish();
    dump(DUMP_LAST, "Program termination", NULL);
}

static const HChar *temporary_folder(void)
{
    const HChar *const folder = VG_(tmpdir)();
    return text_format("%s/%s", folder[0] == '/' ? "" : VG_(get_startup_wd)(),
                       folder + (folder[0] == '/'));
}

static void start(void)
{
    output_init(options.out_file, options.lineage);
    companion_init(options.file_form);
    /* A trace can be larger than a temporary folder, which is often in memory. */
    if (options.traces_calls || options.traces_heap)
        recorder_set_folders(output_folder(), temporary_folder());
    else
        recorder_set_folders(temporary_folder(), output_folder());
    segment_set_budget(options.budget_mb << 20);
    limit_set_rescue(save_at_limit);
    dump_init();
    thread_init();
    allocators_init();
    pools_init();
    if (options.counts_accesses)
        access_init();
    d_gc_init();
    script_init();
    instrument_init();
}

static void describe(void)
{
    VG_(details_name)("vgprof");
    VG_(details_version)(PACKAGE_VERSION);
    VG_(details_description)("a call-tree and heap profiler");
    VG_(details_copyright_author)("Copyright (C) the vgprof authors, and GNU GPL'd.");
    VG_(details_bug_reports_to)("vgprof's issue tracker");
    VG_(details_avg_translation_sizeB)(AVERAGE_TRANSLATION_SIZE);

    VG_(basic_tool_funcs)(start, instrument, finish);
    VG_(needs_command_line_options)(options_read, options_print_usage, options_print_debug_usage);
    VG_(needs_client_requests)(request_serve);
    VG_(needs_syscall_wrapper)(before_system_call, after_system_call);
    VG_(track_new_mem_startup)(map);
    VG_(track_new_mem_mmap)(map);
    VG_(track_die_mem_munmap)(unmap);
    VG_(track_change_mem_mprotect)(protect);
    VG_(track_start_client_code)(flow_start_thread);
    VG_(track_pre_thread_ll_create)(script_create_thread);
    VG_(track_pre_thread_ll_exit)(thread_end);
    VG_(track_pre_deliver_signal)(flow_deliver_signal);
    VG_(track_post_deliver_signal)(flow_return_from_signal);
    VG_(atfork)(NULL, NULL, dump_start_child);
    core_install(&(CoreHooks){fast_path_expand, instruction_faulted});
    core_call_before_ending_threads(ending_other_threads);
}

VG_DETERMINE_INTERFACE_VERSION(describe)
