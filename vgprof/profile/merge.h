/* Adding profiles up. The result does not depend on their order or grouping, apart from its ids.
 *
 * Events add up, and processes stay apart, so the peak is the sum of each process's own peak and
 * each has its own timeline. Dumps of one process are one process: its live blocks are those of
 * the latest dump, and its peak is the highest. An event that one profile lacks or could not
 * measure is unknown in the sum. */
#ifndef VGPROF_PROFILE_MERGE_H
#define VGPROF_PROFILE_MERGE_H

#include "profile/profile.h"

/* Adds `other` to `sum`. Fails, leaving `sum` as it was, if only one of them has stacks, or if they
 * are flat and their events differ. */
bool profile_merge(Profile *sum, const Profile *other, GError **error);

/* The same, but all processes become one, with no pid or timeline, and all threads of one name one,
 * so that the sum of many runs is no larger than their distinct stacks. Another dump of a process
 * of `other` can no longer take the place of its live blocks or its peak. */
bool profile_merge_combining(Profile *sum, const Profile *other, GError **error);

/* Whether each process ended at its first dump, so that no other profile can have more of it. */
bool profile_has_whole_runs(const Profile *profile);

#endif
