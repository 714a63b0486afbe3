/* A profile with only some of another's stacks, frames or blocks.
 *
 * Nothing is estimated. Where a function's lines were counted for several stacks together, and only
 * some of its stacks are kept, its instructions lose their lines. So it is with its jumps, always.
 * Notes in the result say what could not be told apart.
 */
#ifndef VGPROF_PROFILE_FILTER_H
#define VGPROF_PROFILE_FILTER_H

#include "profile/pattern.h"

typedef enum {
    FILTER_FOCUS, /* keep only the costs that involve one of these */
    /* Drop the costs that involve one of these. An object loses only its own, since the loader and
     * libc are at the root of every stack. */
    FILTER_IGNORE,
    FILTER_HIDE, /* of functions, files and objects: their frames go, and callers get their costs */
    FILTER_ACTIONS,
} FilterAction;

/* All zeros keep everything. What selects blocks leaves the instructions alone, but narrows the
 * events that are known by data. */
typedef struct {
    bool *marks[PATTERN_SUBJECTS][FILTER_ACTIONS]; /* by id, or NULL; see filter_get_marks */
    bool hides_inlined;
    uint8_t dropped_heaps; /* a bit for each ProfileHeapKind */
    bool has_sizes;
    uint64_t least_size;
    uint64_t greatest_size;
} Filter;

void filter_clear(Filter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Filter, filter_clear)

/* Puts that action in force, and returns for each id whether it applies, for the caller to set. */
bool *filter_get_marks(Filter *filter, const Profile *profile, PatternSubject subject,
                       FilterAction action);

/* Whether the function is of a library or the runtime, and so not the user's. */
bool filter_is_system(const ProfileFunction *function);

/* Hides all such functions. */
void filter_hide_system(Filter *filter, const Profile *profile);

/* Lets a focus on an inlined function keep its instructions in hosts that ran on several stacks,
 * by hoisting those hosts (see hoist.h). Afterwards `profile` is only good for filter_apply with
 * the same filter. Returns whether any stack lost its callers. */
bool filter_expose_inlined(Profile *profile, const Filter *filter);

/* `profile` has stacks. The result does not depend on it, and has its ids but for contexts.
 * Unless it is NULL, `doubts` gets by how much each of the result's totals may be off, either way.
 */
Profile *filter_apply(const Profile *profile, const Filter *filter, ProfileCosts *doubts);

/* ---- Deciding ---- */

/* Whether the thread, process or type is in focus, and not ignored. */
bool filter_admits(const Filter *filter, PatternSubject subject, uint32_t id);

/* Whether the action applies to the function, by its name or its file; whether it may to any. */
bool filter_names_function(const Profile *profile, const Filter *filter, FilterAction action,
                           uint32_t function);
bool filter_names_any_function(const Filter *filter, FilterAction action);

bool filter_hides_frame(const Profile *profile, const Filter *filter, uint32_t function,
                        bool is_inlined);

typedef enum {
    FATE_KEPT = 1 << 0,   /* the context's own costs are */
    FATE_NEEDED = 1 << 1, /* it is kept, or leads to one that is */
    FATE_HIDDEN = 1 << 2,
} FilterFate;

/* For each context, its FilterFate bits, among others. Free with g_free. */
uint8_t *filter_judge_contexts(const Profile *profile, const Filter *filter);

#endif
