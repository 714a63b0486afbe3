/* The program's live blocks, in each of its heaps. Most are in a block table, and the rest are
 * nested blocks. */
#ifndef VGPROF_TOOL_HEAP_H
#define VGPROF_TOOL_HEAP_H

#include "tool/calls/stack.h"
#include "tool/calls/watch.h"
#include "tool/heap/nested_block.h"

/* For the outermost call to a C or C++ allocator on a stack. */
extern WatchKind heap_call_watch;

void heap_init(void);

/* Sets the times and the peak, and brings the timeline up to them. */
void heap_describe(RecordProcess *process);

/* The work may wait for heap_settle. A block that was at the address already counts as freed by the
 * same node. */
void heap_allocate(OriginKey origin, Addr address, SizeT size);

/* The block at the address has grown in place, and belongs to `origin` from now on. */
void heap_extend(OriginKey origin, Addr address, SizeT size);

/* The block that begins at the address; its birth is 0 if there is none. */
HeapBlock heap_find(RecordHeap heap, Addr address);

/* Whether any block of any heap overlaps the range. If so it is a nested block from now on, which
 * nested_open needs to see it. */
Bool heap_prepare_carving(Addr address, SizeT size, const Node *node);

/* Does nothing, and says False, if no block begins there. Of several, it frees the outermost. */
Bool heap_free(RecordHeap heap, Addr address, const Node *node);

/* As heap_free in the C heap, but the work may wait for heap_settle. */
void heap_free_soon(Addr address, const Node *node);

/* The functions here settle by themselves. Whoever opens a nested block, turns to the accounts
 * or switches counting must do it first. */
void heap_settle(void);

/* Frees the blocks that begin in [start, end): those that `is_dead` says True for, if it is set. */
void heap_free_where(RecordHeap heap, Addr start, Addr end, BlockVisitor *is_dead, void *context,
                     const Node *node);

/* Visits the blocks of one table after another, and then the nested ones. */
void heap_visit_live_blocks(LiveBlockVisitor *visit, void *context);

/* Sets a block aside while its fate is open, as during realloc, when another thread may be given
 * its address. Its birth is 0 if there was none. Otherwise it must be put back, or retired as freed
 * by `node`. The bytes `kept` for its successor count as read, and are the caller's to count as
 * written there. */
HeapBlock heap_detach(RecordHeap heap, Addr address);
void heap_reattach(Addr address, HeapBlock block);
void heap_free_detached(HeapBlock block, const Node *node, SizeT kept);

#endif
