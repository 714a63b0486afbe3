#include "tool/heap/history.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>

#include "record/instants.h"
#include "tool/base/hash.h"
#include "tool/base/inlining.h"
#include "tool/base/recorder.h"
#include "tool/base/vector.h"
#include "tool/calls/segment.h"

enum { LEAST_SLOTS = 256 };

static ULong start;
static HistoryStep step;

static Vector changes; /* RecordLevelChange */
/* An open hash table of their indexes plus 1; the core's would take a division for each block. */
static Vector slots; /* UInt */

void history_restart(ULong time)
{
    start = time;
    step = (HistoryStep){time, time, 0};
}

HistoryStep history_step_at(ULong now)
{
    if (now > step.next) {
        step.shift = instants_find_shift(now - start);
        step.next = start + (instants_find_next(now - start, step.shift) << step.shift);
        step.last = step.next - (1ULL << step.shift);
    }
    return step;
}

static RecordLevelChange *change_in(const UInt *slot)
{
    return VECTOR_AT(&changes, RecordLevelChange, *slot - 1);
}

static UInt *find_slot(UInt tally, ULong elapsed)
{
    const ULong key = (elapsed ^ elapsed >> 24) + ((ULong)tally << 20);
    for (UInt index = hash_word(key) >> 36;; index++) {
        UInt *const slot = VECTOR_AT(&slots, UInt, index & (slots.count - 1));
        if (!*slot || (change_in(slot)->tally == tally && change_in(slot)->elapsed == elapsed))
            return slot;
    }
}

OUT_OF_LINE static void grow_slots(void)
{
    VECTOR_REACH(&slots, UInt, VG_MAX(2 * slots.count, LEAST_SLOTS) - 1);
    VG_(memset)(slots.items, 0, slots.count * sizeof(UInt));
    for (UInt i = 0; i < changes.count; i++) {
        const RecordLevelChange *const change = VECTOR_AT(&changes, RecordLevelChange, i);
        *find_slot(change->tally, change->elapsed) = i + 1;
    }
}

void history_add(UInt tally, ULong time, Long bytes)
{
    if (UNLIKELY(2 * changes.count >= slots.count))
        grow_slots();
    const ULong elapsed = instants_find_next(VG_MAX(time, start) - start, step.shift) << step.shift;
    UInt *const slot = find_slot(tally, elapsed);
    if (UNLIKELY(!*slot)) {
        *VECTOR_REACH(&changes, RecordLevelChange, changes.count) =
            (RecordLevelChange){.tally = tally, .elapsed = elapsed};
        *slot = changes.count;
        segment_charge(sizeof(RecordLevelChange));
    }
    change_in(slot)->bytes += bytes;
}

/* ---- Logs ---- */

typedef struct {
    ULong time;
    Long bytes;
} LogEntry;

void history_log(HistoryLog *log, ULong now, Long bytes)
{
    Vector *const entries = &log->entries;
    LogEntry *const all = entries->items;
    while (entries->count > 1 && all[entries->count - 1].time <= start) {
        entries->count--;
        all[entries->count - 1].bytes += all[entries->count].bytes;
    }
    if (entries->count && all[entries->count - 1].time > history_step_at(now).last)
        all[entries->count - 1].bytes += bytes;
    else
        *VECTOR_REACH(entries, LogEntry, entries->count) = (LogEntry){now, bytes};
}

void history_add_log(UInt tally, const HistoryLog *log)
{
    const LogEntry *const all = log->entries.items;
    for (UInt i = 0; i < log->entries.count; i++)
        history_add(tally, all[i].time, all[i].bytes);
}

void history_free_log(HistoryLog *log)
{
    VG_(free)(log->entries.items);
}

/* ---- Segments ---- */

static void record_all(void)
{
    for (UInt i = 0; i < changes.count; i++)
        recorder_add_item(RECORD_LEVEL_CHANGES, VECTOR_AT(&changes, RecordLevelChange, i),
                          sizeof(RecordLevelChange));
}

static void drop_all(void)
{
    changes.count = slots.count = 0;
}

void history_init(void)
{
    segment_add_user(&(NodeUser){.record = record_all, .before_move = drop_all});
}
