/* Writes the events of --trace into the raw record.
 *
 * A Stack has no frame for a tail call or a function's name, so each gets a trail beside it: the
 * functions in progress, with the depth of the frame whose end ends each. While counting is off the
 * trail is kept up and nothing is written; its new frames are written once counting goes on. */
#ifndef VGPROF_TOOL_CONTROL_TRACE_H
#define VGPROF_TOOL_CONTROL_TRACE_H

#include <pub_tool_basics.h>

/* Call it before any code is translated. */
void trace_init(void);

Bool trace_is_on(void);
Bool trace_follows_calls(void);

/* Translated code notes each of its calls, jumps and returns here, if calls are followed. */
typedef struct {
    ULong time;
    /* These two are written as one word. */
    UInt function;    /* that was entered, or 0 */
    UInt stack_bytes; /* from the bottom frame to the top one, afterwards */
} TraceLogEntry;

typedef struct {
    TraceLogEntry *next;
    const TraceLogEntry *end; /* once `next` is here, trace_read_log must be called */
} TraceLog;

extern TraceLog trace_log;

/* Must also be called before counting is switched on or off. */
void trace_read_log(void);

/* Must be called after that, and before code runs on another thread. */
void trace_catch_up(void);

/* Takes back the last entry, until trace_enter_again. Tells whether that left no sign of it. */
Bool trace_take_back_entry(void);
void trace_enter_again(Bool is_call);

#endif
