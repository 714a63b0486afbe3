/* What the command line asks for when a function begins or ends, or after so many instructions. A
 * function triggers only at its outermost call on a stack. */
#ifndef VGPROF_TOOL_TRIGGER_H
#define VGPROF_TOOL_TRIGGER_H

#include "tool/code/code.h"

void trigger_init(void);

/* The function that begins at `place`, if trigger_enter must be called there; else 0. */
UInt trigger_function_at(const Place *place);
void trigger_enter(UInt function);

/* With --dump-every, a block that finds the clock at or past this must first call the function. */
extern ULong trigger_next_dump;
void trigger_dump_on_time(void);

/* The core calls this, in place of flow_start_thread. It is when --dump-every-bb dumps. */
void trigger_start_thread(ThreadId id, ULong blocks_run);

#endif
