/* Blocks that belong to a pool, or that have had others carved out of them.
 *
 * They need what the block tables cannot give in their 16 bytes: to be found by any address inside
 * them, to share their first address with another, and to be freed a whole group at a time. */
#ifndef VGPROF_TOOL_NEST_H
#define VGPROF_TOOL_NEST_H

#include "tool/heap/ledger.h"

typedef struct {
    struct Nest *first;
    Bool may_nest; /* a block inside a larger one of the group does not take its place */
} NestGroup;

typedef struct Nest {
    Addr start;
    Block block;
    struct Nest *parent;
    Loans *loans;       /* NULL until it holds another */
    NestGroup *group;   /* NULL if it was adopted */
    struct Nest *next;  /* in its group */
    struct Nest **link; /* what points to it there */
    UseId use;
    UChar depth;
    UChar heap;    /* RecordHeap */
    Bool is_taken; /* see heap_take */
} Nest;

/* Takes over a block that was in a table. */
void nest_adopt(RecordHeap heap, Addr address, Block block, const Node *node);

/* Adds a block inside the innermost one that holds it, if any does. Others in its way count as
 * freed. Does nothing, and says False, if it lies across the edge of an adopted block. */
Bool nest_open(OriginKey origin, Addr address, SizeT size, NestGroup *group);

/* Frees a block and those inside it. `node` is as for ledger_close. */
void nest_close(Nest *nest, const Node *node);

/* The innermost block that holds the address, or NULL. The others are its ancestors. */
Nest *nest_around(Addr address);

/* The innermost block of the group that begins at the address, or NULL. */
Nest *nest_in_group(const NestGroup *group, Addr address);

/* The first outermost block that ends after the address, or NULL. */
Nest *nest_after(Addr address);

/* Where a block ends. One of no bytes takes up its first address. */
static inline Addr nest_end(const Nest *nest)
{
    return nest->start + VG_MAX((SizeT)nest->block.size, 1);
}

void nest_move_to_group(Nest *nest, NestGroup *group);

void nest_tally_live_blocks(void);

#endif
