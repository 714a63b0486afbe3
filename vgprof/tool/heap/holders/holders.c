#include "tool/heap/holders/holders.h"

#include <pub_tool_libcbase.h>

#include "tool/base/feature.h"
#include "tool/base/recorder.h"
#include "tool/heap/gc.h"
#include "tool/heap/heap.h"
#include "tool/heap/holders/arrays.h"
#include "tool/heap/holders/contents.h"
#include "tool/heap/holders/readable.h"
#include "tool/heap/holders/snapshot.h"
#include "tool/heap/holders/territory.h"
#include "tool/heap/holders/threads.h"
#include "tool/heap/watcher.h"

static HeapSnapshot at_dump;
static HeapSnapshot near_peak;
static HeapSnapshot at_runtime_end;
static BlockTable inherited;
static Bool has_inherited;

/* ---- Near the peak ----
 *
 * No one knows a peak until it is over. So a graph is taken whenever the heap has grown by a step,
 * if that is cheap: at the next call of an allocator, by which time the program has stored its
 * pointer to the newest block. For a large heap it is not cheap. That waits until the heap begins
 * to fall, which a growing heap does seldom. Either way the graph has over nine tenths of the peak.
 */

enum {
    FINE_STEP = 128, /* these three divide the heap's size */
    COARSE_STEP = 16,
    FALL = 64,
    CHEAP_WORK = 2000000,
    INSTRUCTIONS_PER_WORK = 8,
};

static HeapLevel peak_level; /* of `near_peak` */
static ULong greatest_height;
static ULong last_work;

/* At one size of the heap, the moment with the fullest pools tells the most. */
static ULong height_of(HeapLevel level)
{
    return level.live_bytes + level.carved_bytes;
}

static Bool has_grown(HeapLevel level, UInt step)
{
    const ULong before = peak_level.live_bytes;
    return level.live_bytes > before + before / step ||
           (level.live_bytes >= before &&
            height_of(level) > height_of(peak_level) + height_of(peak_level) / step);
}

static HeapLevel note_level(void)
{
    const HeapLevel level = accounting_level();
    greatest_height = VG_MAX(greatest_height, height_of(level));
    return level;
}

static void take_near_peak(HeapLevel level)
{
    peak_level = level;
    snapshot_take(&near_peak, &inherited);
    last_work = near_peak.work;
}

/* The blocks since the last graph have made the next one dearer in proportion. */
static Bool has_earned_graph(HeapLevel level)
{
    const ULong growth = height_of(level) / VG_MAX(height_of(peak_level), 1);
    return (level.time - peak_level.time) / INSTRUCTIONS_PER_WORK >= last_work * VG_MAX(growth, 1);
}

static void before_allocation(Addr address, SizeT size, Bool is_resize)
{
    contents_note_block(address, size);
    const HeapLevel level = note_level();
    if (!is_resize && has_grown(level, FINE_STEP) &&
        ((last_work < CHEAP_WORK && has_grown(level, COARSE_STEP)) || has_earned_graph(level)))
        take_near_peak(level);
}

static void before_free(Addr address, SizeT size)
{
    const HeapLevel level = note_level();
    const ULong left = height_of(level) - VG_MIN(size, height_of(level));
    if (has_grown(level, COARSE_STEP) &&
        (last_work < CHEAP_WORK || left < greatest_height - greatest_height / FALL))
        take_near_peak(level);
    if (has_inherited)
        block_table_take(&inherited, address);
}

static void before_runtime_end(void)
{
    snapshot_take(&at_runtime_end, &inherited);
}

/* ---- Dumps ---- */

enum { LOST_BYTES = 1, LOST_BLOCKS };

static Vector lost_by_tally; /* RecordAmount */
static Bool is_peak_at_dump;

static void prepare_dump(void)
{
    snapshot_take(&at_dump, &inherited);
    is_peak_at_dump = !peak_level.live_bytes || has_grown(accounting_level(), COARSE_STEP);
    for (UInt number = 1; number < at_dump.lost.count; number++) {
        const RecordBlockKind *const kind = VECTOR_AT(&at_dump.kinds, RecordBlockKind, number);
        origin_tally(kind->origin.id, NULL, kind->type_name, kind->largest);
        *VECTOR_REACH(&lost_by_tally, RecordAmount, origin_last_tally(kind->origin.id)) =
            *VECTOR_AT(&at_dump.lost, RecordAmount, number);
    }
}

static void record_lost(void)
{
    recorder_add_text_chunk(RECORD_HEAP_EVENT, "lostB");
    recorder_add_text_chunk(RECORD_HEAP_EVENT, "lostBk");
    for (UInt tally = 1; tally < lost_by_tally.count; tally++) {
        const RecordAmount lost = *VECTOR_AT(&lost_by_tally, RecordAmount, tally);
        const RecordCost costs[] = {{tally, LOST_BYTES, 0, lost.bytes},
                                    {tally, LOST_BLOCKS, 0, lost.blocks}};
        if (lost.blocks)
            recorder_add_item(RECORD_TALLY_COSTS, costs, sizeof costs);
    }
}

static void record(void)
{
    if (!at_dump.exists || (!is_peak_at_dump && !near_peak.exists)) {
        recorder_add_text_chunk(RECORD_NOTE,
                                "The heap had too many blocks or pointers for --holders=yes, so "
                                "what holds them and what is lost are unknown.");
        return;
    }
    record_lost();
    RecordedSoFar so_far = {0};
    if (at_runtime_end.exists && !gc_has_heap())
        snapshot_record(&at_runtime_end, HOLDERS_AT_RUNTIME_END, &so_far);
    else
        snapshot_record(&at_dump, HOLDERS_AT_DUMP, &so_far);
    snapshot_record(is_peak_at_dump ? &at_dump : &near_peak, HOLDERS_NEAR_PEAK, &so_far);
}

static void zero(void)
{
    snapshot_release(&at_dump);
    snapshot_release(&near_peak);
    snapshot_release(&at_runtime_end);
    vector_release(&lost_by_tally);
    peak_level = (HeapLevel){0};
    greatest_height = 0;
}

/* ---- The process ---- */

static void inherit(const BlockState *state, Bool is_detached, void *context)
{
    (void)is_detached, (void)context;
    if (origin_key(block_origin(&state->block)).heap != RECORD_HEAP_GC ||
        gc_describe(state->address, state->block.size).is_scanned)
        block_table_put(&inherited, state->address, state->block);
}

static void start_child(ThreadId id)
{
    threads_keep_only(id);
    gc_look();
    heap_visit_live_blocks(inherit, NULL);
    has_inherited = True;
}

static void unmap(Addr start, SizeT size)
{
    readable_forget();
    territory_claim(start, start + size, TERRITORY_UNKNOWN);
}

static void after_system_call(ThreadId id, UInt number, const UWord *arguments, SysRes result)
{
    threads_leave_system_call(id);
    readable_forget();
    territory_note_system_call(number, arguments, result);
}

void holders_init(void)
{
    static const Feature feature = {.prepare_dump = prepare_dump,
                                    .record = record,
                                    .zero = zero,
                                    .start_child = start_child,
                                    .unmap = unmap,
                                    .before_mmap = territory_place_mapping,
                                    .create_thread = threads_start,
                                    .end_thread = threads_end,
                                    .before_system_call = threads_enter_system_call,
                                    .after_system_call = after_system_call};
    static const HeapWatcher watcher = {before_allocation, contents_clear_stale_pointers,
                                        before_free, before_runtime_end};
    feature_register(&feature);
    heap_watcher = &watcher;
    territory_init();
    contents_init();
    threads_init();
    gc_roots_init();
}
