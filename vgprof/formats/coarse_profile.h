/* A profile with its small stacks summed up, for a format that holds all events at once. */
#ifndef VGPROF_FORMATS_COARSE_PROFILE_H
#define VGPROF_FORMATS_COARSE_PROFILE_H

#include "profile/profile.h"

/* Keeps the contexts whose subtrees have at least `share` of some event. Under each, one context
 * named STACK_PRUNED_NAME gets the costs of the others. The result has no recursions,
 * and only the lines of the contexts that it keeps. */
Profile *coarse_profile_new(const Profile *profile, double share);

#endif
