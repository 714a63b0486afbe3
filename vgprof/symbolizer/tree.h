/* Turns the nodes of a raw record into a profile's contexts and recursions, with the inlined calls
 * around each site as frames of their own. */
#ifndef VGPROF_SYMBOLIZER_TREE_H
#define VGPROF_SYMBOLIZER_TREE_H

#include "symbolizer/naming.h"

/* What the nodes of the record's functions hold. Both are by function. */
typedef struct {
    Columns costs;
    uint32_t *contexts; /* the one that has all its costs, or 0 if they are spread over several */
} TreeUses;

/* Once the profile has `context_limit` contexts, a new stack keeps only its last call, under a
 * frame that stands for the rest. So memory stays bounded, and totals, own costs and calls stay
 * exact. */
typedef struct {
    Naming *naming;
    TreeUses *uses;
    uint64_t context_limit;
    uint32_t lost_frames; /* that frame's function, once it is needed */
} Tree;

/* Adds a segment to the profile and to `uses`. Returns the context of each node, to be freed with
 * g_free. */
uint32_t *tree_add_segment(Tree *tree, const RawSegment *segment);

#endif
