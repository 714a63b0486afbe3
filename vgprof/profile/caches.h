/* The caches that a profile's misses were simulated with. It has a row for each level, or none if
 * it has no misses or does not say. A sum of runs with different caches has rows of zeros. */
#ifndef VGPROF_PROFILE_CACHES_H
#define VGPROF_PROFILE_CACHES_H

#include "profile/profile.h"

enum { CACHES_LEVELS = 3 };

/* "I1", "D1" and "LL", by row - 1. */
extern const char *const caches_names[CACHES_LEVELS];

/* Whether the misses of the two can be added or compared, as far as is known. */
bool caches_are_alike(const Profile *one, const Profile *other);
/* The sentence that says that they cannot. */
extern const char caches_unlike_note[];

/* Whether the costs of an event depend on the caches. */
bool caches_affect(const ProfileEvent *event);

/* Gives a sum the caches that it has once `other` is added. */
void caches_merge(Profile *sum, const Profile *other);

#endif
