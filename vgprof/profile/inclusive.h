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
    const uint32_t *of_line;      /* the row of each line's own costs, or NULL */
    const uint32_t *of_heap_row;  /* the row of the call to the allocator, or NULL */
} InclusiveRows;

/* Why an inclusive cost may be wrong. */
typedef enum {
    /* A folded recursive call may have had the row on its stack where its context has not, or the
     * reverse: folding keeps the real functions, but not their lines or inlined frames. */
    INCLUSIVE_FOLDED = 1 << 0,
    /* Only the lines know that some costs of a host are the row's, and the row is above that host
     * on some of its stacks but not on all. Those costs stay with the host, since an unknown part
     * of them has been counted already. */
    INCLUSIVE_UNSPLIT = 1 << 1,
} InclusiveDoubt;

/* The reason for `doubts`, which is not 0, as the end of a sentence. */
const char *inclusive_explain(uint8_t doubts);

/* Each array is by row. */
typedef struct {
    uint64_t *costs; /* for each row, `event_count` of them */
    uint8_t *heaps;  /* a bit for each kind of heap whose rows it covers */
    uint8_t *doubts; /* InclusiveDoubt */
} InclusiveCosts;

/* The cost of each row, in a profile with stacks. */
InclusiveCosts inclusive_sum(const Profile *profile, const InclusiveRows *rows);
void inclusive_clear(InclusiveCosts *costs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(InclusiveCosts, inclusive_clear)

#endif
