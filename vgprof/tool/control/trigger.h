/* What the command line asks for when a function begins or ends, or after so many instructions. A
 * function triggers only at its outermost call on a stack. */
#ifndef VGPROF_TOOL_TRIGGER_H
#define VGPROF_TOOL_TRIGGER_H

#include <pub_tool_basics.h>
#include <pub_tool_tooliface.h>

#include "tool/code/code.h"

/* Starts the wait for --dump-every, in a new process. */
void trigger_start_clock(void);

/* Adds what a block that begins at `place` needs, before anything of it is counted. */
void trigger_instrument(IRSB *block, const Place *place);

#endif
