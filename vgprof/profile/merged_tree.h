/* The stacks of one or two profiles as people read them, in trees, flame graphs and comparisons.
 *
 * A profile's contexts are apart by thread and by the line of each call. Here a stack is only its
 * *frames*, which are numbers from 1 that the caller gives to functions, so all contexts that read
 * the same are one row. Nothing recurses on depth, and what is pruned is never merged. */
#ifndef VGPROF_PROFILE_MERGED_TREE_H
#define VGPROF_PROFILE_MERGED_TREE_H

#include "profile/profile.h"

typedef struct MergedTree MergedTree;

enum { MERGED_SIDES = 2 };

typedef struct {
    const Profile *profile;          /* with stacks; NULL for the second side of a single profile */
    const uint32_t *function_frames; /* by function; with NULL, a frame is a function's id */
    const uint32_t *heap_frames;     /* by heap row: a last frame for its costs, or 0; or NULL */
    const uint32_t *context_frames;  /* by context, in place of its function's; or NULL */
} MergedSide;

typedef enum {
    MERGED_TOP_DOWN,  /* from the first frames to their callees */
    MERGED_BOTTOM_UP, /* from the frames that have the cost to their callers */
} MergedDirection;

/* All frames are below `frame_count`. The profiles must outlive the tree; the frames need not. */
MergedTree *merged_tree_new(const MergedSide sides[MERGED_SIDES], uint32_t frame_count,
                            MergedDirection direction);
void merged_tree_free(MergedTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MergedTree, merged_tree_free)

/* A row weighs its inclusive costs on both sides together. */
typedef struct {
    const char *event;    /* which both profiles have */
    double share;         /* of the whole weight, from 0 to 1: lighter rows are pruned */
    uint32_t row_limit;   /* if not 0, the lightest are pruned until no more than this are left */
    uint32_t depth_limit; /* if not 0, deeper rows are pruned */
    bool counts_calls;    /* of the first side */
} MergedQuery;

/* A stack, or with `pruned` the sum of that many siblings, which has no frame. */
typedef struct {
    uint32_t depth; /* 0 for the first row, which is the whole and has no frame */
    uint32_t frame;
    uint32_t pruned;
    bool is_called; /* in some context; otherwise it is inlined in all */
    uint64_t calls; /* recursive ones included */
    /* Of the stacks that begin, or bottom-up end, with this path. */
    uint64_t inclusive[MERGED_SIDES];
    uint64_t own[MERGED_SIDES]; /* the part that no row below has */
} MergedRow;

typedef void MergedVisit(void *data, const MergedRow *row);

/* Visits each row that has some of the event, and after it those below it, the heaviest first.
 * Returns the weight that a row needed to be kept. */
uint64_t merged_tree_walk(const MergedTree *tree, MergedQuery query, MergedVisit *visit,
                          void *data);

/* The same rows as an array of MergedRow. `threshold` may be NULL. Free with g_array_unref. */
GArray *merged_tree_list(const MergedTree *tree, MergedQuery query, uint64_t *threshold);

#endif
