#include "tool/heap/holders/reach.h"

enum { ADDED_ROOTS = 2 };

/* A breadth-first search, whose queue is the tree's order. */
typedef struct {
    Graph *graph;
    VertexTree tree;
    UInt *positions; /* in the order, by vertex; 0 until it is reached */
    UInt reached;
    UInt expanded;
    UInt tier_start; /* a position */
} Search;

static void reach(Search *search, UInt vertex, UInt parent)
{
    search->positions[vertex] = ++search->reached;
    search->tree.order[search->reached] = vertex;
    search->tree.parents[vertex] = parent;
}

static void expand_all(Search *search)
{
    while (search->expanded < search->reached) {
        const UInt vertex = search->tree.order[++search->expanded];
        GRAPH_FOR_EACH_POINTER (index, search->graph, vertex) {
            Pointer *const pointer = graph_pointer(search->graph, index);
            const UInt position = search->positions[pointer->target];
            if (!position)
                reach(search, pointer->target, vertex);
            else if (position < search->tier_start)
                pointer->target = 0;
        }
    }
}

static void begin_tier(Search *search)
{
    expand_all(search);
    search->tier_start = search->reached + 1;
}

static Bool is_candidate(const Search *search, UInt block, RootKind kind)
{
    return !search->positions[block] &&
           (kind == ROOT_LOST || census_heap(&search->graph->census, block) == RECORD_HEAP_GC);
}

/* For each block, whether a candidate points to it. */
static Bool *find_targets(const Search *search, RootKind kind)
{
    const Graph *const graph = search->graph;
    Bool *const is_target = ARRAY_NEW(Bool, graph->census.count + 1);
    for (UInt block = 1; block <= graph->census.count; block++)
        if (is_candidate(search, block, kind))
            GRAPH_FOR_EACH_POINTER (index, graph, block)
                is_target[graph_pointer(graph, index)->target] = True;
    return is_target;
}

/* The new root points to the blocks that nothing points to, and then to one block of each ring. */
static void adopt_the_rest(Search *search, RootKind kind)
{
    Graph *const graph = search->graph;
    const UInt root = graph_vertex_limit(graph);
    begin_tier(search);
    graph_begin_root(graph, &(Root){.record.kind = kind}, True);
    reach(search, root, 0);
    expand_all(search);
    Bool *const is_target = find_targets(search, kind);
    for (UInt takes_rings = 0; takes_rings < 2; takes_rings++) {
        for (UInt block = 1; block <= graph->census.count; block++) {
            if (!is_candidate(search, block, kind) || (is_target[block] && !takes_rings))
                continue;
            graph_add_pointer(graph, block, GRAPH_NO_WORD);
            reach(search, block, root);
            if (takes_rings)
                expand_all(search);
        }
        expand_all(search);
    }
    array_free(is_target);
}

VertexTree reach_all_blocks(Graph *graph, UInt *first_lost)
{
    const UInt limit = graph_vertex_limit(graph);
    const UInt room = limit + ADDED_ROOTS;
    Search search = {.graph = graph,
                     .tree = {ARRAY_NEW(UInt, room), ARRAY_NEW(UInt, room)},
                     .positions = ARRAY_NEW(UInt, room)};
    for (UInt root = graph->census.count + 1; root < limit; root++) {
        if (graph_root(graph, root)->begins_tier)
            begin_tier(&search);
        reach(&search, root, 0);
    }
    adopt_the_rest(&search, ROOT_GARBAGE);
    *first_lost = search.reached + 2;
    adopt_the_rest(&search, ROOT_LOST);
    array_free(search.positions);
    return search.tree;
}
