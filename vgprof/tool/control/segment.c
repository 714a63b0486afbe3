#include "tool/control/segment.h"

#include "record/serve.h"
#include "tool/base/limit.h"
#include "tool/base/recorder.h"
#include "tool/calls/parked.h"
#include "tool/calls/thread.h"
#include "tool/control/symbolizer.h"
#include "tool/control/trace.h"
#include "tool/heap/origin.h"

static SizeT tally_budget;

void segment_set_budget(SizeT bytes)
{
    tally_budget = bytes / 4;
    tree_set_budget(bytes - tally_budget);
}

void segment_record(void)
{
    trace_flush();
    recorder_begin_chunk(RECORD_SEGMENT, NULL, 0);
    tree_record();
    origin_record_all();
}

static void visit_held_nodes(NodeVisitor *visit)
{
    thread_visit_nodes(visit);
    parked_visit_nodes(visit);
    origin_visit_nodes(visit);
}

void segment_discard(void)
{
    origin_drop_finished();
    tree_compact(visit_held_nodes);
    origin_reindex();
}

void segment_make_room(void)
{
    if (LIKELY(!tree_is_full() && origin_memory() < tally_budget))
        return;
    if (!symbolizer_has_room())
        limit_reached("MB of counts that the full disk has no room for", SERVE_MEMORY_LIMIT_MB);
    segment_record();
    segment_discard();
}
