/* Waits for the running function to end, on behalf of a region or a trigger. A mark is a frame that
 * no return matches on the fast path, and an entry in its stack's list. */
#ifndef VGPROF_TOOL_MARK_H
#define VGPROF_TOOL_MARK_H

#include "tool/calls/stack.h"

typedef enum {
    MARK_RETURNED,
    MARK_UNWOUND, /* as by an exception or longjmp */
    MARK_DROPPED, /* with its stack, which is not the running one */
} MarkEnd;

typedef struct {
    void (*on_end)(UInt function, MarkEnd end);
    UInt function;
    UInt frame; /* its index */
    Addr sp;
} Mark;

void mark_push(UInt function, void (*on_end)(UInt function, MarkEnd end));

/* The marks of the running stack, the outermost first. */
static inline Mark *mark_at(UInt index)
{
    return VECTOR_AT(&running_stack->marks, Mark, index);
}

/* Takes a mark off the list, and leaves its frame. */
void mark_remove(UInt index);

/* Ends the marks whose frames stack_unwind has just ended. */
void mark_unwind(Addr sp, Bool is_return);

void mark_end_stack(Stack *stack);

#endif
