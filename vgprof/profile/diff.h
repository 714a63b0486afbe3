/* What is the same thing in two profiles, whose programs may be different builds.
 *
 * Addresses never count. Folders, the program's name, a library's version and line numbers count
 * only where they are needed to tell things of one name apart. A function whose parameters changed
 * is still the same. */
#ifndef VGPROF_PROFILE_DIFF_H
#define VGPROF_PROFILE_DIFF_H

#include "profile/group.h"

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

/* A stack of functions, whatever its threads and call lines. A parent comes before its children. */
typedef struct {
    uint32_t parent;                /* 0 for a first frame */
    uint32_t functions[DIFF_SIDES]; /* in each profile; 0 in one that lacks the function */
    uint64_t self[DIFF_SIDES];
} DiffStack;

typedef TABLE(DiffStack) DiffStacks;

/* The stacks that have a cost in an event of that name, in either of two profiles that have stacks.
 * Free with table_clear. */
DiffStacks diff_match_stacks(const Profile *old, const Profile *new, const char *event);

#endif
