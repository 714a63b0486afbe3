#include "tool/heap/holders/graph.h"

void graph_init(Graph *graph)
{
    *graph = (Graph){0};
    census_take(&graph->census);
    VECTOR_REACH(&graph->starts, UInt, graph->census.count + 1);
    graph->starts.count = 2;
}

void graph_release(Graph *graph)
{
    for (UInt i = 0; i < graph->chunks.count; i++)
        array_free(*VECTOR_AT(&graph->chunks, Pointer *, i));
    vector_release(&graph->chunks);
    vector_release(&graph->starts);
    vector_release(&graph->roots);
    census_release(&graph->census);
}

void graph_begin_block(Graph *graph)
{
    *VECTOR_REACH(&graph->starts, UInt, graph->starts.count) = graph->pointer_count;
}

void graph_begin_root(Graph *graph, const Root *root, Bool begins_tier)
{
    *VECTOR_REACH(&graph->roots, RootVertex, graph->roots.count) = (RootVertex){*root, begins_tier};
    graph_begin_block(graph);
}

void graph_add_pointer(Graph *graph, UInt target, UInt word)
{
    if (UNLIKELY(graph->pointer_count >> GRAPH_CHUNK_BITS == graph->chunks.count)) {
        if (graph->pointer_count == GRAPH_POINTER_LIMIT) {
            graph->census.is_too_large = True;
            return;
        }
        *VECTOR_REACH(&graph->chunks, Pointer *, graph->chunks.count) =
            ARRAY_NEW(Pointer, 1 << GRAPH_CHUNK_BITS);
    }
    *graph_pointer(graph, graph->pointer_count++) = (Pointer){target, word};
    *VECTOR_AT(&graph->starts, UInt, graph->starts.count - 1) = graph->pointer_count;
}

void vertex_tree_release(VertexTree *tree)
{
    array_free(tree->parents);
    array_free(tree->order);
}
