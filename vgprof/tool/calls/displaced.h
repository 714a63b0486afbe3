/* Parked stacks whose memory went to another. Most were abandoned; but coroutines that share one
 * stack are copied out and back in, so the latest are kept, and known again by their contents. */
#ifndef VGPROF_TOOL_DISPLACED_H
#define VGPROF_TOOL_DISPLACED_H

#include "tool/calls/stack.h"

/* Takes a stack whose stack pointer was last at `sp`. It may free an older one. */
void displaced_add(Stack *stack, Addr sp);

/* Gives back a stack that reaches up to `sp`, `fits` and is back in memory, or NULL. */
Stack *displaced_take(Addr sp, StackTest *fits, const void *context);

void displaced_visit_nodes(NodeVisitor *visit);

#endif
