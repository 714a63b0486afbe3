/* The distinct stacks of one or two profiles, as flame graphs show them.
 *
 * A profile's contexts are apart by thread and by the line of each call. Here a stack is only its
 * frames' names, so all contexts that read the same are one node. Nothing recurses on depth. */
#ifndef VGPROF_FORMATS_STACK_TREE_H
#define VGPROF_FORMATS_STACK_TREE_H

#include "profile/profile.h"

typedef struct StackTree StackTree;

/* The two profiles of a comparison. A tree of one profile has only STACK_AFTER. */
typedef enum { STACK_AFTER, STACK_BEFORE, STACK_SIDES } StackSide;

/* Frames are numbered from 1. */
typedef struct {
    const char *name;
    const Profile *profile; /* the first to have the frame */
    /* In that profile. One of them is 0, or both for costs outside any function. */
    uint32_t function;
    uint32_t type;
} StackFrame;

/* A stack in a listing, or with `pruned` the sum of that many siblings, which has no frame. */
typedef struct {
    uint32_t depth; /* 0 for the first row, which is the whole and has no frame */
    uint32_t frame;
    uint32_t pruned;
    uint64_t own[STACK_SIDES];
    uint64_t inclusive[STACK_SIDES];
} StackRow;

/* Returns a name as a format can hold it, to be freed with g_free. */
typedef char *StackSpelling(const char *name);

/* Names that `spell` makes equal are one frame. `before` may be NULL; its functions are those
 * of `after` that they became, even in another build. With `type_frames`, heap
 * costs go to a frame for their type. The profiles must outlive the tree. */
StackTree *stack_tree_new(const Profile *after, const Profile *before, StackSpelling *spell,
                          bool type_frames);
void stack_tree_free(StackTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StackTree, stack_tree_free)

/* One more than the last frame's number. */
uint32_t stack_tree_count_frames(const StackTree *tree);
const StackFrame *stack_tree_frame(const StackTree *tree, uint32_t frame);

/* What a listing leaves out. A stack weighs its inclusive costs on both sides together. */
typedef struct {
    double share;         /* of the whole weight: lighter stacks are pruned */
    uint32_t stack_limit; /* if not 0, the lightest are pruned until no more than this are left */
} StackPruning;

/* A StackRow for each stack that has some of the event, each followed by its callees, heaviest
 * first. The own costs add up to the total. Unless it is NULL, `threshold` gets the weight that a
 * stack needed to be kept. */
GArray *stack_tree_list(const StackTree *tree, ProfileEventId event, StackPruning pruning,
                        uint64_t *threshold);

/* The frame of a pruned row, in formats that need a name for it. */
#define STACK_PRUNED_NAME "[below threshold]"
/* The frame of heap costs that have no other, as when a filter hides them all. */
#define STACK_NONE_NAME "[no stack]"

#endif
