/* Finds the pointers to blocks in the program's memory. Any whole word counts, and any address
 * inside a block, unless the block's collector would not honour it. */
#ifndef VGPROF_TOOL_HOLDERS_SCAN_H
#define VGPROF_TOOL_HOLDERS_SCAN_H

#include "tool/heap/holders/graph.h"

typedef void PointerVisitor(Addr location, UInt target, void *context);

void scan_range(Graph *graph, Addr start, Addr end, PointerVisitor *visit, void *context);

/* Begins each block of the graph, and adds its pointers. */
void scan_blocks(Graph *graph);

#endif
