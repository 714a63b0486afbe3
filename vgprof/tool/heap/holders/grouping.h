/* Shrinks a tree of blocks to a tree of holders: see RecordHolder. */
#ifndef VGPROF_TOOL_HOLDERS_GROUPING_H
#define VGPROF_TOOL_HOLDERS_GROUPING_H

#include "tool/heap/holders/graph.h"

/* Returns RecordHolder, from 1. Their kinds are those of the census. Their roots are added to
 * `roots`, which has Root from 1. */
Vector grouping_make_holders(const Graph *graph, const VertexTree *tree, Vector *roots);

#endif
