/* The call tree as people read it: by function, whatever the threads and the lines of the calls. */
#ifndef VGPROF_PROFILE_CALL_TREE_H
#define VGPROF_PROFILE_CALL_TREE_H

#include "profile/profile.h"

typedef enum {
    CALL_TREE_TOP_DOWN,  /* from the first frames to their callees */
    CALL_TREE_BOTTOM_UP, /* from the functions that have the cost to their callers */
} CallTreeDirection;

typedef struct {
    uint32_t depth;    /* from 0 */
    uint32_t function; /* 0 in a row that stands for all its pruned siblings */
    uint32_t pruned;   /* how many those are */
    bool is_called;    /* in some context; otherwise it is inlined in all */
    uint64_t cost;     /* of the stacks that begin, or bottom-up end, with this path */
    uint64_t self;     /* top-down only */
    uint64_t calls;    /* top-down only; recursive ones included */
} CallTreeRow;

/* CallTreeRow, each followed by its children, the costliest first. Rows that cost less than
 * `least_cost`, or are deeper than `depth_limit` levels unless that is 0, are pruned; the time
 * taken follows what is left. `profile` has stacks. Free with g_array_unref. */
GArray *call_tree_list(const Profile *profile, ProfileEventId event, CallTreeDirection direction,
                       uint64_t least_cost, uint32_t depth_limit);

#endif
