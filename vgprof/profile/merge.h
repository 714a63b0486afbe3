/* Adding profiles up, in a time that follows their sizes. The result does not depend on their order
 * or grouping, apart from its ids.
 *
 * Events match by name, and processes stay apart, so the peak is the sum of each process's own peak
 * and each has its own timeline. Dumps of one process are one process, and each event's
 * ProfileMergeRule says what it keeps of them. An event that one profile lacks or could not measure
 * is unknown in the sum. */
#ifndef VGPROF_PROFILE_MERGE_H
#define VGPROF_PROFILE_MERGE_H

#include "profile/profile.h"

typedef struct Merge Merge;

/* With `combines`, all processes become one, with no pid or timeline, and all threads of one name
 * one, so that the sum of many runs is no larger than their distinct stacks. Another dump of a
 * process can then no longer take the place of its live blocks or its peak. */
Merge *merge_new(bool combines);
void merge_free(Merge *merge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Merge, merge_free)

/* Takes over `profile`, and adds it. Fails, leaving the sum as it was, if only one of them has
 * stacks, or if their events do not go together. */
bool merge_add(Merge *merge, Profile *profile, GError **error);

/* The sum, which the caller owns. It has no events if nothing was added. Afterwards `merge` can
 * only be freed. */
Profile *merge_finish(Merge *merge);

/* Whether each process ended at its first dump, so that no other profile can have more of it. */
bool profile_has_whole_runs(const Profile *profile);

#endif
