/* Tests a profile that came from a file against what profile.h promises. */
#ifndef VGPROF_PROFILE_CHECK_H
#define VGPROF_PROFILE_CHECK_H

#include "profile/profile.h"

/* What is wrong, as a clause, or NULL. Every id must be known to be within its table. */
const char *profile_find_fault(const Profile *profile);

#endif
