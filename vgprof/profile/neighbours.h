/* The callers and callees of some functions, inlined ones included.
 *
 * In a profile with stacks, a function's inclusive cost is split in two ways: among the callers of
 * its outermost frames, and among itself and the callees of its innermost frames. */
#ifndef VGPROF_PROFILE_NEIGHBOURS_H
#define VGPROF_PROFILE_NEIGHBOURS_H

#include "profile/profile.h"

typedef enum { NEIGHBOUR_CALLER, NEIGHBOUR_CALLEE } NeighbourRole;

typedef struct {
    uint32_t of; /* the function whose neighbour this is */
    uint32_t role;
    uint32_t function; /* 0 for the caller of a first frame */
    uint32_t location; /* of the call, if lines are told apart */
    uint64_t calls;
    uint64_t cost;
    bool is_called; /* otherwise `calls` is unknown, as where the callee is inlined */
    bool is_inlined;
} Neighbour;

typedef TABLE(Neighbour) Neighbours;

/* The neighbours of each function for which `chosen` is true, by `of`, then callers first, then the
 * costliest first. Free with table_clear. */
Neighbours neighbours_find(const Profile *profile, const bool *chosen, uint32_t event,
                           bool by_line);

/* The neighbours of every function, with lines told apart, in no order. Their `cost` is 0: their
 * costs in `events` are added to `costs`, by their ids. Free with table_clear. */
Neighbours neighbours_find_all(const Profile *profile, EventSet events, Columns *costs);

#endif
