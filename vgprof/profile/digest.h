/* A profile's table by function, kept as a small flat profile. A file with millions of contexts
 * stores one, so that `vgprof report` need not build the tree to show that table. */
#ifndef VGPROF_PROFILE_DIGEST_H
#define VGPROF_PROFILE_DIGEST_H

#include "profile/profile.h"

/* A flat profile with the same names, notes, totals and grouping by function, and good for nothing
 * else. NULL if the tree is small or little larger than that, or an event is unknown. It only reads
 * `profile`, so it may run beside another reader. */
Profile *digest_new(const Profile *profile);

#endif
