/* The program's live blocks, in each of its heaps, and the exact peak of their sum. */
#ifndef VGPROF_TOOL_HEAP_H
#define VGPROF_TOOL_HEAP_H

#include "tool/block_table.h"
#include "tool/origin.h"

/* A block that was at the address already counts as freed by the same node; then it says False. */
Bool heap_allocate(OriginKey origin, Addr address, SizeT size);

/* The block that begins at the address; its birth is 0 if there is none. */
Block heap_find(RecordHeap heap, Addr address);

/* Does nothing, and says False, if no block begins there. */
Bool heap_free(RecordHeap heap, Addr address, const Node *node);

/* Frees the blocks that begin in [start, end) and that `is_dead` says True for. */
void heap_free_where(RecordHeap heap, Addr start, Addr end, BlockVisitor *is_dead, void *context,
                     const Node *node);

/* Takes a block out of the table while its fate is open, as during realloc, when another thread may
 * be given its address. Its birth is 0 if there was none. Otherwise it must be put back, or
 * retired as freed by `node`. */
Block heap_take(RecordHeap heap, Addr address);
Bool heap_put_back(RecordHeap heap, Addr address, Block block);
void heap_retire(Block block, const Node *node);

/* Adds the live blocks to the tallies, for a dump. */
void heap_tally_live_blocks(void);

/* Sets the times and the peak. */
void heap_describe(RecordProcess *process);

/* Starts a new period: blocks that are live stay so, but no longer count as allocated. */
void heap_zero(void);

/* Forgets every block, as a forked child does with its parent's. */
void heap_forget_all(void);

#endif
