/* Inclusive costs: what was spent while something was on the stack, counted once.
 *
 * The things are *rows*, numbered from 1: functions, files, lines or whatever the caller maps the
 * frames to. Row 0 collects what belongs to none. */
#ifndef VGPROF_PROFILE_INCLUSIVE_H
#define VGPROF_PROFILE_INCLUSIVE_H

#include "profile/profile.h"

typedef struct {
    uint32_t row_count;           /* row 0 included */
    const uint32_t *of_context;   /* the row that each frame puts on the stack */
    const uint32_t *of_scope;     /* the same for inlined bodies, and for their hosts */
    const uint32_t *of_recursion; /* the same for each recursive call */
    const uint32_t *of_line;      /* the row of each line's own instructions, or NULL */
    const uint32_t *of_heap_row;  /* the row of the call to the allocator, or NULL */
} InclusiveRows;

typedef struct {
    uint64_t of[PROFILE_STANDARD_EVENTS];
    uint64_t of_heap[PROFILE_HEAP_COUNT]; /* how many heap rows of each kind it covers */
    bool is_inexact;
} InclusiveCost;

/* The cost of each row, in a profile with stacks. Free with g_free.
 *
 * Instructions that only the lines know to be a row's are added if the row is never on the stack
 * above their host. Otherwise they may have been counted already, and stay with the host.
 *
 * That makes the row inexact. So does a folded recursive call that may have had the row on its
 * stack where its context has not, or the reverse: folding keeps the real functions, but not their
 * lines or inlined frames. */
InclusiveCost *inclusive_sum(const Profile *profile, const InclusiveRows *rows);

#endif
