/* What is the same thing in two profiles, whose programs may be different builds.
 *
 * Addresses never count. Folders, the program's name, a library's version and line numbers count
 * only where they are needed to tell things of one name apart. A function whose parameters changed
 * is still the same. */
#ifndef VGPROF_PROFILE_DIFF_H
#define VGPROF_PROFILE_DIFF_H

#include "profile/group.h"
#include "profile/merged_tree.h"

/* For each function of `old`, the one of `new` that it became, or 0. No two become the same one.
 * Free with g_free. */
uint32_t *diff_match_functions(const Profile *old, const Profile *new);

/* Whether they are two dumps of one process. */
bool diff_is_of_one_run(const Profile *old, const Profile *new);

/* One of them is NULL if the row is in only one profile. */
typedef struct {
    const GroupRow *old;
    const GroupRow *new;
} DiffPair;

/* DiffPair: each row of two groupings of the same kind, once. Free with g_array_unref. */
GArray *diff_match_rows(const Grouping *old, const Grouping *new);

enum { DIFF_OLD, DIFF_NEW, DIFF_SIDES };

/* The merged tree of two profiles that have stacks, with those sides. A frame is a function of
 * `new`; or, counting on from the last of those, a function that only `old` has. */
MergedTree *diff_match_stacks(const Profile *old, const Profile *new);

/* The function that such a frame is, and the side whose profile has it. */
uint32_t diff_find_function(const Profile *new, uint32_t frame, int *side);

#endif
