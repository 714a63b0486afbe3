/* Blocks that belong to a pool, or that have had others carved out of them.
 *
 * They need what the block tables cannot give in their 16 bytes: to be found by any address inside
 * them, to share their first address with another, and to be freed a whole group at a time. */
#ifndef VGPROF_TOOL_NESTED_BLOCK_H
#define VGPROF_TOOL_NESTED_BLOCK_H

#include "tool/heap/accounting.h"

typedef struct {
    struct NestedBlock *first;
    Bool may_nest; /* a block inside a larger one of the group does not take its place */
} BlockGroup;

typedef struct NestedBlock {
    Addr start;
    HeapBlock block;
    struct NestedBlock *parent;
    CarvedBytes *carved;       /* NULL until it holds another */
    BlockGroup *group;         /* NULL if it was adopted */
    struct NestedBlock *next;  /* in its group */
    struct NestedBlock **link; /* what points to it there */
    UseId use;
    UChar depth;
    UChar heap;       /* RecordHeap */
    Bool is_detached; /* see heap_detach */
} NestedBlock;

/* Takes over a block that was in a table. */
void nested_adopt(RecordHeap heap, Addr address, HeapBlock block, const Node *node);

/* Adds a block inside the innermost one that holds it, if any does. Others in its way count as
 * freed. Does nothing, and says False, if it lies across the edge of an adopted block. */
Bool nested_open(OriginKey origin, Addr address, SizeT size, BlockGroup *group);

/* Frees a block and those inside it. `node` is as in a Freeing. */
void nested_close(NestedBlock *nested, const Node *node);

/* Whether there has ever been such a block. */
Bool nested_is_in_use(void);

/* The innermost block that holds the address, or NULL. The others are its ancestors. */
NestedBlock *nested_around(Addr address);

/* The innermost block of the group that begins at the address, or NULL. */
NestedBlock *nested_in_group(const BlockGroup *group, Addr address);

/* The first outermost block that ends after the address, or NULL. */
NestedBlock *nested_after(Addr address);

/* Where a block ends. One of no bytes takes up its first address. */
static inline Addr nested_end(const NestedBlock *nested)
{
    return nested->start + VG_MAX((SizeT)nested->block.size, 1);
}

void nested_move_to_group(NestedBlock *nested, BlockGroup *group);

void nested_tally_live_blocks(void);

/* The state has no usage. For `is_detached`, see heap_detach. */
typedef void LiveBlockVisitor(const BlockState *state, Bool is_detached, void *context);

/* In order of address, and each before those inside it. */
void nested_visit_live_blocks(LiveBlockVisitor *visit, void *context);

#endif
