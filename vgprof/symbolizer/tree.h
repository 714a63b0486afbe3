/* Turns the nodes of a raw record into a profile's contexts and recursions, with the inlined calls
 * around each site as frames of their own. */
#ifndef VGPROF_SYMBOLIZER_TREE_H
#define VGPROF_SYMBOLIZER_TREE_H

#include "symbolizer/line_costs.h"

/* Once the profile has `context_limit` contexts, a new stack keeps only its last call, under a
 * frame that stands for the rest. So memory stays bounded, and totals, own costs and calls stay
 * exact. */
typedef struct {
    Naming *naming;
    LineCosts *lines;
    uint64_t context_limit;
    uint32_t lost_frames; /* that frame's function, once it is needed */
} Tree;

/* Adds a segment to the profile and to `lines`. Returns the context of each node, to be freed with
 * g_free. */
uint32_t *tree_add_segment(Tree *tree, const RawSegment *segment);

#endif
