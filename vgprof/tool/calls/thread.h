/* The program's threads. They are numbered from 1, and unlike the core's ids never reused.
 * Under `vgprof as-callgrind` they have the core's ids, as in callgrind. */
#ifndef VGPROF_TOOL_THREAD_H
#define VGPROF_TOOL_THREAD_H

#include "tool/calls/stack.h"

typedef struct {
    ThreadId id;
    UInt number; /* 0 until it first runs */
    UInt coming_number;
    NodeRef root;
    UInt node_count; /* that it has made in this segment, before its current turn */
    Stack *stack;    /* out of date while it runs; NULL if the kernel has moved it off its stack */
    /* While it is off its stack on the way to a signal handler: the stack pointer it had. */
    Addr interrupted_at;
    ULong last_birth; /* of the last block that it allocated */
} Thread;

/* The last one that thread_run was called for; NULL if that has ended. */
extern Thread *running_thread;

void thread_init(void);

/* Numbers a thread as it is made, since the order in which threads first run is chance. */
void thread_create(ThreadId id);

/* Makes the thread and its stack the running ones. Tells whether it runs for the first time. */
Bool thread_run(ThreadId id);

/* The shadow stack that the thread is on, or NULL. */
Stack *thread_stack(ThreadId id);

/* The highest address below the memory of the thread's first stack; ~0 if that is not known. */
Addr thread_stack_end(ThreadId id);

/* The context that a thread is in, or NULL if it has none. */
const Node *thread_context(ThreadId id);

void thread_end(ThreadId id);

#endif
