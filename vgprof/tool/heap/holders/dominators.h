/* The dominator tree: a vertex's parent is the last one that every path to it goes through. */
#ifndef VGPROF_TOOL_HOLDERS_DOMINATORS_H
#define VGPROF_TOOL_HOLDERS_DOMINATORS_H

#include "tool/heap/holders/graph.h"

/* Some root must reach each block. A block that several roots share has the parent 0. */
VertexTree dominators_find(const Graph *graph);

#endif
