/* Lengauer and Tarjan's algorithm with path compression, which takes O(m log n) on any graph. There
 * is no recursion, since a list may have millions of blocks.
 *
 * Vertices go by their *ranks* in a depth-first search, and vertex 0 has rank 0. The semidominator
 * of w is the lowest rank with a path to w on which all others rank above w. Ranks are taken from
 * the highest down; those that are done form a forest, whose paths are compressed as they are
 * searched for the lowest semidominator. */
#include "tool/heap/holders/dominators.h"

/* The arrays are by rank. */
typedef struct {
    UInt count;
    UInt *vertices;
    UInt *ancestors; /* at first the parent in the search */
    UInt *semidominators;
    UInt *best;       /* the rank with the lowest semidominator, from here to below the ancestor */
    UInt *dominators; /* until it is known, the next rank in the same bucket */
    UInt *buckets;    /* the first of the ranks that have this one for their semidominator */
    UInt *path;
    UInt *source_starts; /* in `sources` */
    UInt *sources;       /* the ranks that point to each */
} Solver;

static UInt rank_next(Solver *solver, const Graph *graph, UInt *ranks, UInt vertex, UInt parent)
{
    const UInt rank = ranks[vertex] = solver->count++;
    solver->vertices[rank] = vertex;
    solver->ancestors[rank] = parent;
    solver->best[rank] = graph_first_pointer(graph, vertex);
    return rank;
}

/* Meanwhile `best` has each vertex's next pointer. */
static void search_from(Solver *solver, const Graph *graph, UInt *ranks, UInt root)
{
    for (UInt rank = rank_next(solver, graph, ranks, root, 0); rank;) {
        if (solver->best[rank] == graph_first_pointer(graph, solver->vertices[rank] + 1)) {
            rank = solver->ancestors[rank];
            continue;
        }
        const UInt target = graph_pointer(graph, solver->best[rank]++)->target;
        if (target && !ranks[target])
            rank = rank_next(solver, graph, ranks, target, rank);
    }
}

static void list_sources(Solver *solver, const Graph *graph, const UInt *ranks)
{
    UInt *const starts = solver->source_starts;
    for (UInt index = 0; index < graph->pointer_count; index++)
        starts[ranks[graph_pointer(graph, index)->target]]++;
    for (UInt rank = 1; rank <= solver->count; rank++)
        starts[rank] += starts[rank - 1];
    for (UInt vertex = 1; vertex < solver->count; vertex++)
        GRAPH_FOR_EACH_POINTER (index, graph, vertex)
            solver->sources[--starts[ranks[graph_pointer(graph, index)->target]]] = ranks[vertex];
}

/* The ranks above `current` are done, and so is `rank`. */
static UInt best_on_path(const Solver *solver, UInt rank, UInt current)
{
    UInt *const ancestors = solver->ancestors;
    UInt *const best = solver->best;
    UInt length = 0;
    for (UInt step = rank; ancestors[step] > current; step = ancestors[step])
        solver->path[length++] = step;
    while (length) {
        const UInt step = solver->path[--length];
        const UInt ancestor = ancestors[step];
        if (solver->semidominators[best[ancestor]] < solver->semidominators[best[step]])
            best[step] = best[ancestor];
        ancestors[step] = ancestors[ancestor];
    }
    return best[rank];
}

/* A rank's dominator is its semidominator, or else that of the best rank between the two. */
static void empty_bucket(const Solver *solver, UInt current)
{
    for (UInt rank = solver->buckets[current], next; rank; rank = next) {
        next = solver->dominators[rank];
        const UInt best = best_on_path(solver, rank, current);
        solver->dominators[rank] = solver->semidominators[best] < current ? best : current;
    }
}

static void find_semidominator(const Solver *solver, UInt current)
{
    const UInt parent = solver->ancestors[current];
    UInt lowest = parent;
    for (UInt i = solver->source_starts[current]; i < solver->source_starts[current + 1]; i++) {
        const UInt source = solver->sources[i];
        const UInt candidate = source <= current
                                   ? source
                                   : solver->semidominators[best_on_path(solver, source, current)];
        lowest = candidate < lowest ? candidate : lowest;
    }
    solver->semidominators[current] = lowest;
    solver->best[current] = current;
    solver->dominators[current] = lowest == parent ? parent : solver->buckets[lowest];
    if (lowest != parent)
        solver->buckets[lowest] = current;
}

VertexTree dominators_find(const Graph *graph)
{
    const UInt limit = graph_vertex_limit(graph);
    UInt *const by_vertex = ARRAY_NEW(UInt, limit);
    Solver solver = {.count = 1,
                     .vertices = ARRAY_NEW(UInt, limit),
                     .ancestors = ARRAY_NEW(UInt, limit),
                     .semidominators = ARRAY_NEW(UInt, limit),
                     .best = ARRAY_NEW(UInt, limit),
                     .dominators = ARRAY_NEW(UInt, limit),
                     .buckets = ARRAY_NEW(UInt, limit),
                     .path = by_vertex,
                     .source_starts = ARRAY_NEW(UInt, limit + 1),
                     .sources = ARRAY_NEW(UInt, graph->pointer_count)};
    for (UInt root = graph->census.count + 1; root < limit; root++)
        search_from(&solver, graph, by_vertex, root);
    list_sources(&solver, graph, by_vertex);
    for (UInt rank = limit - 1; rank; rank--) {
        empty_bucket(&solver, rank);
        find_semidominator(&solver, rank);
    }
    empty_bucket(&solver, 0);

    for (UInt rank = 1; rank < limit; rank++) {
        UInt *const dominator = &solver.dominators[rank];
        if (*dominator != solver.semidominators[rank])
            *dominator = solver.dominators[*dominator];
        by_vertex[solver.vertices[rank]] = solver.vertices[*dominator];
    }
    UInt *const spent[] = {solver.ancestors,  solver.semidominators, solver.best,
                           solver.dominators, solver.buckets,        solver.source_starts,
                           solver.sources};
    for (UInt i = 0; i < sizeof spent / sizeof *spent; i++)
        array_free(spent[i]);
    return (VertexTree){by_vertex, solver.vertices};
}
