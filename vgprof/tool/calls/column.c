#include "tool/calls/column.h"

#include "tool/base/feature.h"
#include "tool/base/recorder.h"
#include "tool/base/vector.h"
#include "tool/core/memory.h"
#include "tool/core/reservation.h"

static Vector names; /* const HChar *, by column - 1 */
static Reservation costs;
static SizeT used;

Column column_new(const HChar *name)
{
    *VECTOR_REACH(&names, const HChar *, names.count) = name;
    return names.count;
}

static void record_names(void)
{
    for (UInt i = 0; i < names.count; i++)
        recorder_add_text_chunk(RECORD_CODE_EVENT, *VECTOR_AT(&names, const HChar *, i));
}

void column_init(UInt node_limit)
{
    static const Feature feature = {.record = record_names};
    if (!names.count)
        return;
    feature_register(&feature);
    reservation_init(&costs, node_limit * column_bytes_per_context(), False);
}

SizeT column_bytes_per_context(void)
{
    return names.count * sizeof(Long);
}

void column_begin(Node *context)
{
    context->costs = (UInt)(UWord)(costs.start + used);
    used += column_bytes_per_context();
    reservation_commit(&costs, used);
}

void column_record(const Node *context, UInt number)
{
    const Long *const of = (const Long *)(UWord)context->costs;
    for (UInt i = 0; i < names.count; i++)
        if (of[i])
            recorder_add_item(RECORD_NODE_COSTS, &(RecordCost){number, i + 1, 0, of[i]},
                              sizeof(RecordCost));
}

void column_clear(void)
{
    if (used)
        core_zero_memory(costs.start, used);
    used = 0;
}
