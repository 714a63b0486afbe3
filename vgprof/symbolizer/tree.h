/* Turns the nodes of a raw record into a profile's contexts and recursions, with the inlined calls
 * around each site as frames of their own. */
#ifndef VGPROF_SYMBOLIZER_TREE_H
#define VGPROF_SYMBOLIZER_TREE_H

#include "symbolizer/naming.h"

/* What the nodes of one of the record's functions hold. */
typedef struct {
    uint64_t instructions;
    uint32_t context; /* the one that has them all, or 0 if they are spread over several */
} TreeUse;

/* Adds a segment to the profile and to `uses`, which is indexed by the record's functions. Returns
 * the context of each node, to be freed with g_free. */
uint32_t *tree_add_segment(Naming *naming, const RawSegment *segment, TreeUse *uses);

#endif
