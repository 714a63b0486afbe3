/* The steps of filter_apply, which copies what a filter keeps into a new profile. The contexts go
 * first (rewrite.c), since all else is charged to them. */
#ifndef VGPROF_PROFILE_REWRITE_H
#define VGPROF_PROFILE_REWRITE_H

#include "profile/filter.h"

/* Where the costs of a context or scope go. If it is hidden, that is a line of a caller. */
typedef struct {
    uint32_t id;
    uint32_t location;
    bool is_in_other_host;
} RewriteTarget;

typedef struct {
    const Profile *old;
    const Filter *filter;
    Profile *new;
    const uint8_t *fates;   /* by old context */
    RewriteTarget *targets; /* by old context */
    uint32_t stand_in;      /* the function of rewrite_find_bearer, once it is needed */
    ProfileCosts doubts;
} Rewrite;

/* The frame that has the costs of an old context. A root can have none, so it gets a stand-in. */
RewriteTarget rewrite_find_bearer(Rewrite *rewrite, uint32_t old_context);

/* The line of `target`, for what happened at `location`. An instruction stays what it was, unless
 * it moves to another real function. */
uint32_t rewrite_move_to_target(const Rewrite *rewrite, RewriteTarget target, uint32_t location);

/* Where what an old context does at `location` happens in the new profile. */
uint32_t rewrite_move_location(const Rewrite *rewrite, uint32_t old_context, uint32_t location);

/* Copies the lines and the jumps. */
void rewrite_lines(Rewrite *rewrite);

/* Copies the heap rows, the holders, the accesses and the timeline. */
void rewrite_blocks(Rewrite *rewrite);

/* If the filter chooses blocks, leaves the code only its accesses to those. It comes last. */
void rewrite_costs_of_data(Rewrite *rewrite);

#endif
