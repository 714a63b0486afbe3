/* --stacks=yes: how deep the program's stacks get, and in which contexts.
 *
 * A thread's coroutines that begin in one function count as one stack, as deep as the deepest, and
 * so do the runs of one signal handler. */
#ifndef VGPROF_TOOL_HEAP_DEPTH_H
#define VGPROF_TOOL_HEAP_DEPTH_H

#include <pub_tool_basics.h>

void depth_init(void);

/* Translated code calls this before it moves the stack pointer, if that goes below `stack_floor` or
 * the clock has reached `depth_deadline`. */
void depth_note(Addr old_sp, Addr sp);
extern ULong depth_deadline;

#endif
