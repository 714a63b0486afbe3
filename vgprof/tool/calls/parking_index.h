/* The parked stacks by their stack pointers, of which no two are the same.
 *
 * A coroutine is nearly always looked for just above where it was parked, which a hash table of
 * small ranges answers. Ordered sets answer the rest. A stack enters one only when such a
 * question comes, so a switch between coroutines never does. */
#ifndef VGPROF_TOOL_CALLS_PARKING_INDEX_H
#define VGPROF_TOOL_CALLS_PARKING_INDEX_H

#include "tool/calls/stack.h"

static inline Parking *parking_of(Stack *stack)
{
    return &stack_labels(stack)->parking;
}

void parking_index_add(Stack *stack, Addr sp, Bool is_interrupted);
void parking_index_remove(Stack *stack);

/* The highest from `low` to `high`, both included, or NULL. */
Stack *parking_index_highest(Addr low, Addr high);

/* The highest that is at or below `sp`, and below `previous` unless that is NULL. It passes over
 * those that are far below `sp` and have only small frames, which cannot reach up to there. */
Stack *parking_index_reaching(Addr sp, Stack *previous);

#endif
