/* Allocations and frees that have yet to reach the block tables and the accounts.
 *
 * A program that works on a large heap does so in no order, and the table then misses the cache at
 * each block. While a block waits here, its slot is loaded and the program runs on. */
#ifndef VGPROF_TOOL_HEAP_BACKLOG_H
#define VGPROF_TOOL_HEAP_BACKLOG_H

#include "tool/heap/accounting.h"

/* Is given the block that was still at the address of an allocation. */
typedef void DisplacedHandler(Addr address, HeapBlock block, OriginKey successor, ULong clock);

void backlog_init(DisplacedHandler *handler);

/* Lets blocks wait, until the next settling. Nothing may be waiting yet. */
void backlog_open(void);

/* These call no function, and so spare the hooks the saving of registers. If they say no, the
 * caller must settle, and do the work itself. A free does no harm if no block begins there. */
Bool backlog_try_allocation(const BlockTable *table, OriginKey origin, Addr address, SizeT size);
Bool backlog_try_free(const BlockTable *table, Addr address, const Node *node);

/* Does all the work that is waiting. That happens by itself before a system call, a segment, and a
 * switch of threads. */
void backlog_settle(void);

#endif
