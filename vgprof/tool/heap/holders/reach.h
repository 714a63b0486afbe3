/* Which root reaches each block first, and which blocks no root reaches. */
#ifndef VGPROF_TOOL_HOLDERS_REACH_H
#define VGPROF_TOOL_HOLDERS_REACH_H

#include "tool/heap/holders/graph.h"

/* Returns the tree of shortest paths. It clears the pointers that only borrow, and adds roots for
 * garbage and for lost blocks, so that all of the graph is reached. The lost blocks are last in the
 * tree's order, from `*first_lost` on. */
VertexTree reach_all_blocks(Graph *graph, UInt *first_lost);

#endif
