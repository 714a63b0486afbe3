/* Adds the roots to a graph. Their tiers are, in order: all variables and mappings; each frame of
 * each stack, the outermost first; the registers; and the roots that are known least well. */
#ifndef VGPROF_TOOL_HOLDERS_ROOTS_H
#define VGPROF_TOOL_HOLDERS_ROOTS_H

#include "tool/heap/holders/graph.h"

/* `inherited` has the blocks that a forked child got from its parent, and has not freed. */
void roots_add_all(Graph *graph, BlockTable *inherited);

#endif
