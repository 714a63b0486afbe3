/* The registers and the stacks that may hold blocks: those of threads, of suspended coroutines and
 * of code that a signal has interrupted. At the last dump, the threads are as the exit found them.
 */
#ifndef VGPROF_TOOL_HOLDERS_THREADS_H
#define VGPROF_TOOL_HOLDERS_THREADS_H

#include "tool/base/vector.h"
#include "tool/calls/stack.h"

/* The part of a machine stack that is in use. */
typedef struct {
    Addr start;
    Addr end;
    Addr sp;       /* `start` may be lower, by the red zone */
    Addr ip;       /* or 0 */
    Vector frames; /* StackFrame, the outermost first */
} LiveStack;

typedef struct {
    UInt stack; /* that the thread is on, as an index */
    UWord general[ARCH_GENERAL_COUNT];
} LiveRegisters;

typedef struct {
    Vector stacks;          /* LiveStack */
    Vector registers;       /* LiveRegisters */
    Vector thread_pointers; /* Addr: also of ended threads whose data is still there */
} ThreadsState;

void threads_init(void);

void threads_start(ThreadId id);
void threads_enter_system_call(ThreadId id, UInt number, const UWord *arguments);
void threads_leave_system_call(ThreadId id);
/* Must be called while the thread still has its shadow stack. */
void threads_end(ThreadId id);
/* In a forked child. */
void threads_keep_only(ThreadId id);

ThreadsState threads_capture(void);
void threads_release(ThreadsState *state);

/* Where the stack begins that holds the address, if its memory is known to be for nothing else.
 * Otherwise the address itself. */
Addr threads_stack_limit(Addr address);

#endif
