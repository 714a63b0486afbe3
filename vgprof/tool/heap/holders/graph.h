/* Who points to what, at one moment. The vertices are the blocks, with their numbers in the census,
 * and after them the roots that point to some block. Pointers lead only to blocks.
 *
 * Roots come in *tiers*. A root holds only what no earlier tier reaches, and merely borrows the
 * rest. Otherwise a function that is working on a container would seem to share it. */
#ifndef VGPROF_TOOL_HOLDERS_GRAPH_H
#define VGPROF_TOOL_HOLDERS_GRAPH_H

#include "tool/heap/holders/census.h"

typedef struct {
    UInt target; /* 0 once it is known only to borrow */
    UInt word;   /* as in RecordWords; GRAPH_NO_WORD if the program has no such pointer */
} Pointer;

#define GRAPH_NO_WORD (~0U)

typedef struct {
    RecordRoot record;
    const HChar *symbol; /* outlives the run; or NULL */
} Root;

typedef struct {
    Root root;
    Bool begins_tier;
} RootVertex;

#define GRAPH_POINTER_LIMIT (1U << 31)
enum { GRAPH_CHUNK_BITS = 18 };

typedef struct {
    Census census;
    Vector roots;  /* RootVertex */
    Vector starts; /* UInt, by vertex: the index of its first pointer */
    Vector chunks; /* Pointer *: they never move, so growth needs no second copy */
    UInt pointer_count;
    ULong words_read;
} Graph;

/* Takes the census. There are no vertices yet. */
void graph_init(Graph *graph);

/* Leaves the kinds of the census to the caller. */
void graph_release(Graph *graph);

/* Each block must be begun, in order, before any root. */
void graph_begin_block(Graph *graph);
void graph_begin_root(Graph *graph, const Root *root, Bool begins_tier);

/* Adds a pointer from the vertex that was begun last, or finds the census too large. */
void graph_add_pointer(Graph *graph, UInt target, UInt word);

/* The vertices are those from 1 to below this. */
static inline UInt graph_vertex_limit(const Graph *graph)
{
    return graph->starts.count - 1;
}

static inline Bool graph_is_root(const Graph *graph, UInt vertex)
{
    return vertex > graph->census.count;
}

static inline const RootVertex *graph_root(const Graph *graph, UInt vertex)
{
    return VECTOR_AT(&graph->roots, RootVertex, vertex - graph->census.count - 1);
}

/* A vertex's pointers are those from its own first up to that of the next vertex. */
static inline UInt graph_first_pointer(const Graph *graph, UInt vertex)
{
    return *VECTOR_AT(&graph->starts, UInt, vertex);
}

static inline Pointer *graph_pointer(const Graph *graph, UInt index)
{
    return *VECTOR_AT(&graph->chunks, Pointer *, index >> GRAPH_CHUNK_BITS) +
           index % (1 << GRAPH_CHUNK_BITS);
}

#define GRAPH_FOR_EACH_POINTER(index, graph, vertex)                                               \
    for (UInt index = graph_first_pointer(graph, vertex),                                          \
              index##_end = graph_first_pointer(graph, (vertex) + 1);                              \
         (index) < index##_end; (index)++)

/* A tree over all vertices. Vertex 0 is above the roots. */
typedef struct {
    UInt *parents; /* by vertex */
    UInt *order;   /* from 1: every vertex, each after its parent */
} VertexTree;

void vertex_tree_release(VertexTree *tree);

#endif
