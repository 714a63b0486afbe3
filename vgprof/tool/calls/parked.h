/* The stacks that no thread is on: suspended coroutines, and code that a signal interrupted.
 * Programs do not say where their stacks are or when they are done with them, so a stack is known
 * by where its stack pointer last was, and is displaced once its memory shows other use. */
#ifndef VGPROF_TOOL_PARKED_H
#define VGPROF_TOOL_PARKED_H

#include "tool/calls/stack.h"

/* Takes a stack that is not running, and whose stack pointer was last at `sp`. */
void parked_add(Stack *stack, Addr sp, Bool is_interrupted);

/* Gives back the stack that a signal interrupted at exactly `sp`, or NULL. */
Stack *parked_take_interrupted(Addr sp);

/* Gives back the nearest stack that reaches up to `sp` and that `fits`, or NULL. */
Stack *parked_take(Addr sp, StackTest *fits, const void *context, Bool *was_interrupted);

/* Notes that the running stack, which parked_take has just given back for `sp`, goes on at
 * `address` in the running context. */
void parked_note_resumption(Addr sp, Addr address);

/* Gives back what parked_take would, if a resumption like this one has been noted and nothing that
 * decided it has changed. Otherwise NULL. */
Stack *parked_take_as_before(Addr sp, Addr address);

/* Frees a stack that is neither running nor parked. */
void parked_free(Stack *stack);

/* Displaces the stack whose first frame was at `sp`, where another now begins. */
void parked_displace_based_at(Addr sp);

typedef void ParkedVisitor(Stack *stack, Addr sp, Bool is_interrupted, void *context);
void parked_visit(ParkedVisitor *visit, void *context);

void parked_init(void);

#endif
