/* Turns the counts of a raw record into a profile's lines, and moves the costs of inlined code from
 * each real frame to inlined frames under it.
 *
 * A node that has counts of its own gets lines of its own. The others of a function get theirs
 * together, at the end; their inlined code becomes frames only if they are all one context. */
#ifndef VGPROF_SYMBOLIZER_LINE_COSTS_H
#define VGPROF_SYMBOLIZER_LINE_COSTS_H

#include "symbolizer/stretches.h"

typedef struct LineCosts LineCosts;

LineCosts *line_costs_new(Naming *naming);

void line_costs_begin_segment(LineCosts *lines, const RawSegment *segment);

/* Call it for each frame of the segment in turn, once its `costs` are in its `context`. */
void line_costs_add_node(LineCosts *lines, uint32_t node, uint32_t function, uint32_t context,
                         const FewCosts *costs);

/* Adds the lines that nodes share, and frees `lines`. */
void line_costs_finish(LineCosts *lines);

#endif
