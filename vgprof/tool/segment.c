#include "tool/segment.h"

#include "tool/origin.h"
#include "tool/parked.h"
#include "tool/recorder.h"
#include "tool/thread.h"

static SizeT tally_budget;

void segment_set_budget(SizeT bytes)
{
    tally_budget = bytes / 4;
    tree_set_budget(bytes - tally_budget);
}

void segment_record(void)
{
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
    segment_record();
    segment_discard();
}
