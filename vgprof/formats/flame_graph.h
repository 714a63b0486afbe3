/* The merged tree of one or two profiles, with frames that are names as a format spells them. */
#ifndef VGPROF_FORMATS_FLAME_GRAPH_H
#define VGPROF_FORMATS_FLAME_GRAPH_H

#include "profile/merged_tree.h"

/* The two profiles of a comparison. A graph of one profile has only STACK_AFTER. */
typedef enum { STACK_AFTER, STACK_BEFORE, STACK_SIDES } StackSide;

typedef struct {
    const char *name;
    const Profile *profile; /* the first to have the frame */
    /* In that profile. One of them is 0. */
    uint32_t function;
    uint32_t type;
} StackFrame;

typedef struct {
    MergedTree *tree;
    TABLE(StackFrame) frames; /* by the tree's numbers */
    GStringChunk *names;
} FlameGraph;

/* Returns a name as a format can hold it, to be freed with g_free. */
typedef char *StackSpelling(const char *name);

/* Names that `spell` makes equal are one frame. `before` may be NULL; its functions are those
 * of `after` that they became, even in another build. With `type_frames`, heap
 * costs go to a frame for their type. The profiles must outlive the graph. */
FlameGraph *flame_graph_new(const Profile *after, const Profile *before, StackSpelling *spell,
                            bool type_frames);
void flame_graph_free(FlameGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlameGraph, flame_graph_free)

/* The frame of a pruned row, in formats that need a name for it. */
#define STACK_PRUNED_NAME "[below threshold]"
/* The frame of heap costs that have no other, as when a filter hides them all. */
#define STACK_NONE_NAME "[no stack]"

#endif
