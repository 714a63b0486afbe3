/* Where blocks come from, and the tallies of what became of them.
 *
 * A block adds to one tally, once: when it is freed, or when a dump finds it live. So an allocation
 * updates nothing in the tree, and the peak needs no snapshot: a block was live at the peak if it
 * was born before the latest one and had not been freed. */
#ifndef VGPROF_TOOL_ORIGIN_H
#define VGPROF_TOOL_ORIGIN_H

#include "tool/calls/tree.h"

/* It fits one register. */
typedef struct {
    NodeRef node; /* as in RecordOrigin */
    UInt type_name : 29;
    UInt heap : 2; /* RecordHeap */
    UInt is_resize : 1;
} OriginKey;

/* An id from 1, which stays valid until each of these holds has been released. */
UInt origin_hold(OriginKey key, Bool is_counted);
void origin_hold_again(UInt id);
void origin_release(UInt id, ULong holds);

/* How many holds there are on all origins, which is at least the number of live blocks. */
ULong origin_count_holds(void);

OriginKey origin_key(UInt id);

/* Whether counting was on when its blocks were allocated. */
Bool origin_is_counted(UInt id);

/* See RecordTally. */
static inline UInt origin_size_class(SizeT size)
{
    return size > 1 ? 64 - __builtin_clzl(size - 1) : 0;
}

/* The tally for such blocks. `freeing_node` is NULL for live ones. Valid until the next call. */
RecordTally *origin_tally(UInt id, const Node *freeing_node, UInt type_name, SizeT size);

/* The number, in its segment, of the tally that origin_tally has just returned for this origin. */
UInt origin_last_tally(UInt id);

void origin_init(void);

#endif
