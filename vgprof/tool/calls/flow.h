/* The slow path: what a call, jump or return means for the stacks and the tree, whenever the fast
 * path has not seen it before or finds it out of the ordinary.
 *
 * One rule covers longjmp, exceptions, coroutines and handlers that never return. When control
 * arrives somewhere with a stack pointer that does not follow from the last frame, look for the
 * frame that holds that pointer and belongs to the function arrived in: first on the running stack,
 * then on the parked ones. If there is none, a new stack has begun. */
#ifndef VGPROF_TOOL_FLOW_H
#define VGPROF_TOOL_FLOW_H

#include "tool/arch/amd64.h"

/* Translated code calls these, after the instruction has done its work. `site` is a site's id. */
void flow_call(const Registers *registers, UInt site);
void flow_jump(const Registers *registers, UInt site);
void flow_return(const Registers *registers);

/* Control runs on into the next function, in the middle of a block. */
void flow_fall_through(UInt site);

/* The stack pointer is given a value that was not computed from it. */
void flow_load_stack_pointer(Addr old_sp, Addr new_sp);

/* The core calls these. */
void flow_start_thread(ThreadId id, ULong blocks_run);
void flow_deliver_signal(ThreadId id, Int signal, Bool on_alternate_stack);
void flow_return_from_signal(ThreadId id, Int signal);

#endif
