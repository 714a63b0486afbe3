#include "tool/control/dump.h"

#include <pub_tool_clientstate.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_xarray.h>

#include "record/serve.h"
#include "tool/base/feature.h"
#include "tool/base/limit.h"
#include "tool/base/options.h"
#include "tool/base/recorder.h"
#include "tool/calls/segment.h"
#include "tool/control/delivery.h"
#include "tool/control/remains.h"
#include "tool/control/server_link.h"
#include "tool/control/trace.h"
#include "tool/core/reservation.h"
#include "tool/heap/heap.h"

static RecordProcess process;
static HChar *path; /* of the last profile */

void dump_init(void)
{
    process = (RecordProcess){
        .pid = VG_(getpid)(), .parent_pid = VG_(getppid)(), .identity = output_identity()};
}

void dump_check_room(void)
{
    const ULong limit = limit_lowered((ULong)SERVE_MEMORY_LIMIT_MB << 20);
    if (delivery_bytes_in_memory() >= limit)
        limit_reached("bytes of counts that the full disk has no room for", limit);
}

RecordProcess dump_describe(void)
{
    process.flags = hook_shown_flags() % HOOK_PRIVATE_FLAG;
    process.flags |= access_is_counted ? RECORD_ACCESS : 0;
    process.flags |= trace_is_on() ? RECORD_TRACED : 0;
    process.flags |= options.counts_repetitions_by_vector ? RECORD_REP_BY_VECTOR : 0;
    process.flags |= options.counts_by_instruction ? RECORD_BY_INSTRUCTION : 0;
    process.flags |= options.is_as_callgrind ? RECORD_AS_CALLGRIND : 0;
    heap_describe(&process);
    return process;
}

static void record_process(DumpKind kind)
{
    process.part++;
    dump_describe();
    /* A dump before the loader has mapped malloc has an empty heap, not an unknown one. */
    if (dump_is_interim(kind) && object_program_is_dynamic())
        process.flags |= RECORD_SAW_MALLOC;
    recorder_begin_chunk(RECORD_PROCESS, &process, sizeof process);
    if (options.simulates_caches)
        recorder_begin_chunk(RECORD_CACHES, options.caches, sizeof options.caches);

    VG_(free)(path);
    path = output_path(kind, process.part);
    recorder_add_text_chunk(RECORD_OUTPUT, path);

    recorder_add_text_chunk(RECORD_ARGUMENT, VG_(args_the_exename));
    for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_client)); i++)
        recorder_add_text_chunk(RECORD_ARGUMENT,
                                *(const HChar **)VG_(indexXA)(VG_(args_for_client), i));
}

static void start_from_zero(void)
{
    segment_discard();
    FEATURES_CALL(zero);
}

void dump(DumpKind kind, const HChar *trigger, const HChar *note)
{
    limit_suspend_rescue(True);
    if (kind == DUMP_LAST)
        reservation_empty_all(True);
    delivery_begin_dump(kind);
    FEATURES_CALL(prepare_dump);
    segment_record();
    record_process(kind);
    recorder_add_text_chunk(RECORD_TRIGGER, trigger);
    if (note)
        recorder_add_text_chunk(RECORD_NOTE, note);
    for (UInt i = 0; i < options.alloc_fns.count; i++)
        recorder_add_text_chunk(RECORD_ALLOC_FN, *VECTOR_AT(&options.alloc_fns, const HChar *, i));
    FEATURES_CALL(record);
    recorder_finish();
    delivery_end_dump(kind, path);
    /* While the symbolizer starts, so that the two do not need their memory at once. */
    if (kind == DUMP_LAST) {
        segment_drop_counts();
        reservation_empty_all(False);
        remains_free();
    } else {
        start_from_zero();
    }
    delivery_resume();
    limit_suspend_rescue(kind == DUMP_LAST);
}

void dump_zero(void)
{
    limit_suspend_rescue(True);
    delivery_abandon_record();
    start_from_zero();
    limit_suspend_rescue(False);
}

void dump_start_child(ThreadId id)
{
    /* Callgrind's child keeps what its parent had counted. A part that is sent cannot be kept. */
    const Bool keeps_counts = options.is_as_callgrind && !delivery_has_begun_record();
    delivery_start_child();
    output_start_child();
    server_link_start_child();
    FEATURES_CALL(start_child, id);
    dump_init();
    if (keeps_counts)
        recorder_abandon();
    else
        dump_zero();
}
