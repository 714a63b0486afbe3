/* Trades the callers of a function for the frames that are inlined in it.
 *
 * A function that ran on several stacks keeps the instructions of its inlined bodies, since only
 * their sum over the stacks is known. On a single stack they can be split exactly. */
#ifndef VGPROF_PROFILE_HOIST_H
#define VGPROF_PROFILE_HOIST_H

#include "profile/profile.h"

/* Moves the own instructions of each function that has a root context in `roots` to one frame
 * directly under that root, and splits them among its inlined frames. `roots` is by function. */
void hoist_hosts(Profile *profile, const uint32_t *roots);

#endif
