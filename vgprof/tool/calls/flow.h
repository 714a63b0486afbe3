/* The slow path: what a call, jump or return means for the stacks and the tree, whenever translated
 * code has not seen it before or finds it out of the ordinary.
 *
 * One rule covers longjmp, exceptions, coroutines and handlers that never return. When control
 * arrives somewhere with a stack pointer that does not follow from the last frame, look for the
 * frame that holds that pointer and belongs to the function arrived in: first on the running stack,
 * then on the parked ones. If there is none, a new stack has begun. */
#ifndef VGPROF_TOOL_CALLS_FLOW_H
#define VGPROF_TOOL_CALLS_FLOW_H

#include "tool/arch/arch.h"
#include "tool/calls/site.h"

/* Each is called after the instruction has done its work, and leaves the stacks in order. */
void flow_call(const Site *site, Addr sp, Addr address);
void flow_jump(const Site *site, Addr sp, Addr address);
void flow_return(const Registers *registers, Addr address);

/* Control runs on into the next function, in the middle of a block. */
void flow_fall_through(const Site *site);

/* `callback` is told the stack pointer of each new stack. */
void flow_call_at_new_stacks(void (*callback)(Addr sp));

/* `callback` is called whenever a thread is about to run, once it is the running one. */
void flow_call_before_threads_run(void (*callback)(void));

/* The core calls these. */
void flow_start_thread(ThreadId id, ULong blocks_run);
void flow_deliver_signal(ThreadId id, Int signal, Bool on_alternate_stack);
void flow_return_from_signal(ThreadId id, Int signal);

#endif
