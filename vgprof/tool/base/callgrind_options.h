/* The options of callgrind that vgprof lacks. */
#ifndef VGPROF_TOOL_CALLGRIND_OPTIONS_H
#define VGPROF_TOOL_CALLGRIND_OPTIONS_H

#include <pub_tool_basics.h>

/* Tells whether the argument is such an option with a value that asks for what vgprof does anyway.
 * With any other value, ends the run with a sentence on why. */
Bool callgrind_options_read(const HChar *argument);

#endif
