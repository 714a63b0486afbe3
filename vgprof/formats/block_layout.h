/* Which tables and columns the stack block holds, in order: all that its writer and reader share.
 * docs/formats.md describes the encoding. */
#ifndef VGPROF_FORMATS_BLOCK_LAYOUT_H
#define VGPROF_FORMATS_BLOCK_LAYOUT_H

#include "profile/profile.h"

/* A new table or column goes after the others, with the next version as its `since`. */
enum { BLOCK_VERSION = 3, BLOCK_GROUP_ROWS = 4096 };

typedef enum {
    BLOCK_FLAT = 1 << 0,
    BLOCK_ARC_COSTS_UNKNOWN = 1 << 1,
    BLOCK_CALLS_UNKNOWN = 1 << 2,
} BlockFlag;

typedef enum {
    BLOCK_NUMBER,
    BLOCK_DIFFERENCE, /* from the number in the row before */
    BLOCK_TEXT,
    /* The rest are one column of numbers for each of some events, in the order of the block's list.
     */
    BLOCK_CODE_COSTS, /* those that are charged to code */
    BLOCK_HEAP_COSTS, /* the others; in version 1, all */
    BLOCK_FLAT_COSTS, /* all, and the costs are in the rows themselves */
} BlockEncoding;

typedef struct {
    uint16_t offset; /* in a row */
    uint8_t size;
    BlockEncoding encoding;
    const Columns *costs;   /* of BLOCK_CODE_COSTS and BLOCK_HEAP_COSTS */
    const Table *refers_to; /* NULL unless the numbers are ids */
    bool is_required;       /* the id may not be 0 */
    uint32_t since;         /* the first version that has it; 0 for all */
} BlockColumn;

enum { BLOCK_COLUMN_LIMIT = 20, BLOCK_TABLE_LIMIT = 28 };

/* The first column and the first table that are all zeros end their lists. */
typedef struct {
    const Table *table;
    BlockColumn columns[BLOCK_COLUMN_LIMIT];
    uint32_t since;
} BlockTable;

typedef struct {
    BlockTable tables[BLOCK_TABLE_LIMIT];
} BlockLayout;

BlockLayout block_lay_out(const Profile *profile);

/* The events of `profile` that a column of the layout stands for; none unless it has costs. */
EventSet block_list_events(const Profile *profile, const BlockColumn *column, uint64_t version);

/* The most memory that the rows and texts of a block of `size` compressed bytes may take. So that
 * a small file cannot exhaust memory, the writer pads a block that packs better than this. */
static inline uint64_t block_memory_limit(uint64_t size)
{
    return (64 << 20) + 500 * size;
}

#endif
