/* A profile in which a function is a different one for each chain of callers that it has. */
#ifndef VGPROF_PROFILE_BY_CALLERS_H
#define VGPROF_PROFILE_BY_CALLERS_H

#include "profile/profile.h"

/* `depths` says, by function, how many callers tell it apart. The new names are callgrind's:
 * work'caller'outer. `profile` has stacks, and the result has its contexts. */
Profile *profile_split_by_callers(const Profile *profile, const uint32_t *depths);

#endif
