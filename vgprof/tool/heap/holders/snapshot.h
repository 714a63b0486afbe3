/* Who held what at one moment, small enough to keep until the next dump. */
#ifndef VGPROF_TOOL_HOLDERS_SNAPSHOT_H
#define VGPROF_TOOL_HOLDERS_SNAPSHOT_H

#include "record/holders.h"
#include "tool/base/vector.h"
#include "tool/heap/block_table.h"

/* All zeros is none. */
typedef struct {
    Bool exists;
    ULong time;
    ULong work; /* that it took, in about the time of one instruction of the program */
    /* These count from 1. */
    Vector kinds;                     /* RecordBlockKind, as in the census */
    Vector lost;                      /* RecordAmount, by kind */
    Vector roots;                     /* Root */
    Vector trees[HOLDERS_TREE_KINDS]; /* RecordHolder */
} HeapSnapshot;

/* Replaces what `snapshot` had, with none if the heap is too large. `inherited` is as for
 * roots_add_all. */
void snapshot_take(HeapSnapshot *snapshot, BlockTable *inherited);
void snapshot_release(HeapSnapshot *snapshot);

/* How many roots and kinds a raw record has so far. */
typedef struct {
    UInt roots;
    UInt kinds;
} RecordedSoFar;

/* Adds its chunks after the record's last segment. */
void snapshot_record(const HeapSnapshot *snapshot, HoldersMoment moment, RecordedSoFar *so_far);

#endif
