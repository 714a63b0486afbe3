/* The live blocks of all heaps at one moment, numbered from 1 in order of address, so that any
 * address leads to its block in a few steps. */
#ifndef VGPROF_TOOL_HOLDERS_CENSUS_H
#define VGPROF_TOOL_HOLDERS_CENSUS_H

#include "record/holders.h"
#include "tool/heap/accounting.h"
#include "tool/heap/holders/arrays.h"

typedef struct {
    Addr start;
    ULong size : BLOCK_SIZE_BITS;
    ULong kind : 64 - BLOCK_SIZE_BITS;
} LiveBlock;

/* A block that has others carved out of it comes before them. */
typedef struct {
    UInt outer; /* the block that it is carved out of, or 0 */
    Bool is_carved;
    SizeT carved_bytes;
} Nesting;

typedef struct {
    LiveBlock *blocks;
    UInt count;
    Nesting *nestings; /* by block; NULL if none is carved */
    /* RecordBlockKind, from 1. An origin's `id` is that of origin.h, and its `node` is not set. */
    Vector kinds;
    Vector detached;   /* Addr: where the blocks start that a realloc has in hand */
    Bool is_too_large; /* so it is good only for being released */

    Addr lowest; /* the rest is private */
    SizeT extent;
    UInt ***directory;
} Census;

void census_take(Census *census);

/* Leaves `kinds` to the caller. */
void census_release(Census *census);

/* The number of blocks that begin at or before the address. */
UInt census_rank(const Census *census, Addr address);

/* The bytes that the program may use, which may be more than it asked for. */
SizeT census_capacity(const Census *census, UInt block);

/* The innermost block that holds the address, or 0. One of no bytes holds its own address. */
UInt census_find_slowly(const Census *census, Addr address);

static inline UInt census_find(const Census *census, Addr address)
{
    return address - census->lowest < census->extent ? census_find_slowly(census, address) : 0;
}

static inline const RecordBlockKind *census_kind(const Census *census, UInt block)
{
    return VECTOR_AT(&census->kinds, RecordBlockKind, census->blocks[block].kind);
}

static inline RecordHeap census_heap(const Census *census, UInt block)
{
    return census_kind(census, block)->origin.heap;
}

static inline UInt census_outer(const Census *census, UInt block)
{
    return census->nestings ? census->nestings[block].outer : 0;
}

static inline Addr census_end(const Census *census, UInt block)
{
    return census->blocks[block].start + census->blocks[block].size;
}

/* Its size, less that of the blocks inside it. */
static inline SizeT census_own_bytes(const Census *census, UInt block)
{
    return census->blocks[block].size -
           (census->nestings ? census->nestings[block].carved_bytes : 0);
}

#endif
