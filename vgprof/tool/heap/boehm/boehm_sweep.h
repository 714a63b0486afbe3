/* Frees the blocks that Boehm's collector has found dead.
 *
 * It has no exported function that runs at each collection. Instead its count of collections is
 * read whenever one of its calls ends, and whenever a thread gives way to another. Its marks are
 * still those of that collection then, since it sweeps lazily. */
#ifndef VGPROF_TOOL_HEAP_BOEHM_BOEHM_SWEEP_H
#define VGPROF_TOOL_HEAP_BOEHM_BOEHM_SWEEP_H

#include "tool/calls/stack.h"

void boehm_sweep_init(void);

/* Call it at the entry of each of the collector's functions. */
void boehm_sweep_follow(Addr code);

/* Call it when the running thread is out of any collection, and before it adds a block. `node` is
 * the call that it was in, and `block` is what that has returned, or 0. */
void boehm_sweep(const Node *node, Addr block);

#endif
