#include "tool/heap/holders/snapshot.h"

#include "tool/base/recorder.h"
#include "tool/heap/holders/dominators.h"
#include "tool/heap/holders/grouping.h"
#include "tool/heap/holders/reach.h"
#include "tool/heap/holders/roots.h"
#include "tool/heap/holders/scan.h"

enum { FIXED_WORK = 100000, WORK_PER_BLOCK = 100, WORK_PER_POINTER = 30 };

static RecordBlockKind *kind_at(const HeapSnapshot *snapshot, UInt kind)
{
    return VECTOR_AT(&snapshot->kinds, RecordBlockKind, kind);
}

static void count_lost(HeapSnapshot *snapshot, const Graph *graph, const VertexTree *paths,
                       UInt first_lost)
{
    for (UInt i = first_lost; i < graph_vertex_limit(graph); i++) {
        const UInt block = paths->order[i];
        RecordAmount *const lost =
            VECTOR_REACH(&snapshot->lost, RecordAmount, graph->census.blocks[block].kind);
        lost->blocks++;
        lost->bytes += census_own_bytes(&graph->census, block);
    }
}

static void summarise(HeapSnapshot *snapshot, Graph *graph)
{
    UInt first_lost = 0;
    VertexTree tree = reach_all_blocks(graph, &first_lost);
    count_lost(snapshot, graph, &tree, first_lost);
    snapshot->trees[HOLDERS_PATHS] = grouping_make_holders(graph, &tree, &snapshot->roots);
    vertex_tree_release(&tree);
    tree = dominators_find(graph);
    snapshot->trees[HOLDERS_DOMINATORS] = grouping_make_holders(graph, &tree, &snapshot->roots);
    vertex_tree_release(&tree);
}

void snapshot_take(HeapSnapshot *snapshot, BlockTable *inherited)
{
    snapshot_release(snapshot);
    Graph graph;
    graph_init(&graph);
    if (!graph.census.is_too_large) {
        scan_blocks(&graph);
        roots_add_all(&graph, inherited);
    }
    graph.census.is_too_large |= graph.pointer_count + graph.census.count > GRAPH_POINTER_LIMIT;
    if (!graph.census.is_too_large)
        summarise(snapshot, &graph);

    snapshot->exists = !graph.census.is_too_large;
    snapshot->time = accounting_level().time;
    snapshot->work = FIXED_WORK + graph.words_read + (ULong)WORK_PER_BLOCK * graph.census.count +
                     (ULong)WORK_PER_POINTER * graph.pointer_count;
    snapshot->kinds = graph.census.kinds;
    for (UInt kind = 1; kind < snapshot->kinds.count; kind++)
        origin_hold_again(kind_at(snapshot, kind)->origin.id);
    graph_release(&graph);
}

void snapshot_release(HeapSnapshot *snapshot)
{
    for (UInt kind = 1; kind < snapshot->kinds.count; kind++)
        origin_release(kind_at(snapshot, kind)->origin.id, 1);
    vector_release(&snapshot->kinds);
    vector_release(&snapshot->lost);
    vector_release(&snapshot->roots);
    for (UInt tree = 0; tree < HOLDERS_TREE_KINDS; tree++)
        vector_release(&snapshot->trees[tree]);
    *snapshot = (HeapSnapshot){0};
}

void snapshot_record(const HeapSnapshot *snapshot, HoldersMoment moment, RecordedSoFar *so_far)
{
    const RecordedSoFar before = *so_far;
    for (UInt number = 1; number < snapshot->kinds.count; number++, so_far->kinds++) {
        RecordBlockKind kind = *kind_at(snapshot, number);
        kind.origin.node = tree_number(node_at(origin_key(kind.origin.id).node));
        recorder_add_item(RECORD_BLOCK_KINDS, &kind, sizeof kind);
    }
    for (UInt number = 1; number < snapshot->roots.count; number++, so_far->roots++) {
        const Root *const root = VECTOR_AT(&snapshot->roots, Root, number);
        recorder_begin_chunk(RECORD_HOLDER_ROOT, &root->record, sizeof root->record);
        recorder_add_text(root->symbol);
    }
    for (UInt kind = 0; kind < HOLDERS_TREE_KINDS; kind++) {
        const RecordHolderTree tree = {moment, kind, snapshot->time};
        recorder_begin_chunk(RECORD_HOLDER_TREE, &tree, sizeof tree);
        for (UInt number = 1; number < snapshot->trees[kind].count; number++) {
            RecordHolder holder = *VECTOR_AT(&snapshot->trees[kind], RecordHolder, number);
            holder.what += holder.parent ? before.kinds : before.roots;
            recorder_add_item(RECORD_HOLDERS, &holder, sizeof holder);
        }
    }
}
