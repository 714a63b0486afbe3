/* The tallies of the accesses in a segment, which become its RecordAccess entries. */
#ifndef VGPROF_TOOL_HEAP_ACCESS_TABLE_H
#define VGPROF_TOOL_HEAP_ACCESS_TABLE_H

#include "tool/heap/access_log.h"

/* An instruction, as in RecordAccess. */
typedef struct {
    Addr address;
    UInt object;
} AccessSource;

/* Accesses share a tally if they agree in all of this. */
typedef union {
    struct {
        const AccessSource *source;
        NodeRef context;
        UInt size_and_flags;
        UInt owner;
        UChar kind;
        UChar size_class;
        UShort partition; /* which way of dividing the offsets `phase` belongs to */
        ULong phase;
    };
    ULong words[4];
} AccessKey;

typedef enum {
    ACCESS_COUNT,
    ACCESS_FIRST_LEVEL_MISSES,
    ACCESS_LAST_LEVEL_MISSES,
    ACCESS_COSTS,
} AccessCost;

/* As in RecordAccess. */
typedef struct {
    ULong lowest;
    ULong highest;
    ULong step;
} AccessOffsets;

typedef struct {
    AccessKey key;
    UInt next;   /* in its bucket */
    UInt stream; /* for access_stream.c, if it stands for one; otherwise 0 */
    AccessOffsets offsets;
    ULong costs[ACCESS_COSTS];
} AccessTally;

/* Counts one access, which has `flags` in the log. */
static inline void access_costs_add(ULong *costs, UInt flags)
{
    costs[ACCESS_COUNT]++;
    costs[ACCESS_FIRST_LEVEL_MISSES] += (flags & ACCESS_MISSED_FIRST_LEVEL) != 0;
    costs[ACCESS_LAST_LEVEL_MISSES] += (flags & ACCESS_MISSED_LAST_LEVEL) != 0;
}

void access_offsets_add(AccessOffsets *offsets, ULong offset);

/* Finds or adds the tally for `key`, and adds `offset` to it. `*last` is an id that is tried first,
 * and becomes that of the result. The pointer is valid until the next tally is added. */
AccessTally *access_table_find(const AccessKey *key, ULong offset, UInt *last);

/* The same for a run: accesses that were made equally often at each of `offsets`. */
AccessTally *access_table_find_run(AccessKey key, AccessOffsets offsets);

UInt access_table_count(void);

void access_table_record(void);
void access_table_clear(void);

#endif
