/* The live blocks of one heap, by address.
 *
 * Each page of the program has a small table of its own, so blocks that are neighbours there are
 * neighbours here, and the table misses the cache no more often than the program does. */
#ifndef VGPROF_TOOL_BLOCK_TABLE_H
#define VGPROF_TOOL_BLOCK_TABLE_H

#include <pub_tool_basics.h>
#include <pub_tool_oset.h>

enum { BLOCK_SIZE_BITS = 40, BLOCK_ORIGIN_BITS = 26, BLOCK_BIRTH_BITS = 50 };

/* A heap block in 16 bytes. All zeros is no block. It is written by whole words: gcc would store a
 * field at a time, and the processor would stall on each. */
typedef union {
    struct {
        ULong offset : 12; /* in its page; the table's own */
        ULong origin_high : 12;
        ULong size : BLOCK_SIZE_BITS;
        ULong origin_low : 14;
        ULong birth : BLOCK_BIRTH_BITS; /* on the instruction clock; never 0 */
    };
    ULong words[2];
} HeapBlock;

static inline UInt block_origin(const HeapBlock *block)
{
    return (UInt)block->origin_high << 14 | block->origin_low;
}

static inline HeapBlock block_new(SizeT size, UInt origin, ULong birth)
{
    return (HeapBlock){
        .words = {size << 24 | origin >> 14 << 12, birth << 14 | origin % (1 << 14)}};
}

enum { BLOCK_TABLE_CACHE_SIZE = 256 };

/* All zeros is an empty table. */
typedef struct {
    OSet *spans;
    struct Span *highest;
    SizeT largest; /* of all the blocks that it has held */
    struct {
        Addr last; /* the span's last address */
        struct Span *span;
    } cache[BLOCK_TABLE_CACHE_SIZE];
} BlockTable;

/* Adds a block. Returns the one that it displaces from that address, or one whose birth is 0. */
HeapBlock block_table_put(BlockTable *table, Addr address, HeapBlock block);

/* Returns the block that begins at the address, or one whose birth is 0. */
HeapBlock block_table_get(BlockTable *table, Addr address);

/* Removes and returns the block that begins at the address, or returns one whose birth is 0. */
HeapBlock block_table_take(BlockTable *table, Addr address);

/* A put or a take in two steps. The first calls no function. It returns the address's page, and
 * starts to load what the second needs into the processor's cache. It returns NULL if the table has
 * not met so large a block, or none near that address of late. For a take, `size` is 0. */
typedef struct Page BlockPage;
BlockPage *block_table_try_prepare(const BlockTable *table, Addr address, SizeT size);
HeapBlock block_table_put_in(BlockPage *page, Addr address, HeapBlock block);
HeapBlock block_table_take_from(BlockPage *page, Addr address);

/* The address of the last block that begins before `end`, if it reaches past `start`; else 0. */
Addr block_table_find(BlockTable *table, Addr start, Addr end);

/* Visits the blocks that begin in [start, end), and removes those for which `visit` says True. */
typedef Bool BlockVisitor(Addr address, HeapBlock block, void *context);
void block_table_visit(BlockTable *table, Addr start, Addr end, BlockVisitor *visit, void *context);

#endif
