/* Writes the events of --trace into the raw record.
 *
 * A Stack has no frame for a tail call or a function's name, so each gets a trail beside it: the
 * functions in progress, with the index of the frame whose end ends each. While counting is off the
 * trail is kept up and nothing is written; its new frames are written once counting goes on. */
#ifndef VGPROF_TOOL_TRACE_H
#define VGPROF_TOOL_TRACE_H

#include "tool/calls/stack.h"

/* Set by trace_init. The functions on calls do nothing without the second. */
extern Bool trace_is_on;
extern Bool trace_follows_calls;

void trace_init(void);

/* Must be called before code runs on another stack, or with counting switched on or off. */
void trace_catch_up(void);

/* The running context has just been entered. `is_call`: and counted as a call. */
void trace_enter(Bool is_call);

/* The same for a call that runs no code, and so ends at once. */
void trace_enter_and_exit(void);

/* The stack's top is this frame now. */
void trace_unwind_to(const Frame *top);

/* The fast path calls these two after it has taken an edge of the tree, and after a return. */
void trace_take_edge(const Node *edge);
void trace_return(void);

/* Takes back the last entry, until trace_enter_again. Tells whether that left no sign of it. */
Bool trace_take_back_entry(void);
void trace_enter_again(Bool is_call);

/* Makes what was entered at the frame `from` end with the frame `to` above it. */
void trace_move_end(const Frame *from, const Frame *to);

void trace_end_stack(Stack *stack);

/* `type_name` and `tally` are as in record/trace_event.h. */
void trace_allocate(const Node *node, UInt type_name, Addr address, SizeT size);
void trace_free(const Node *node, UInt tally, Addr address, SizeT size);

/* Writes all that waits. Its events belong to the next segment that is recorded. */
void trace_flush(void);

/* Begins anew, for a new raw record. */
void trace_restart(void);

#endif
