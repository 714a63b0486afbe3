/* The options that vgprof has only for the sake of callgrind's scripts, and those that it lacks. */
#ifndef VGPROF_TOOL_CALLGRIND_OPTIONS_H
#define VGPROF_TOOL_CALLGRIND_OPTIONS_H

#include <pub_tool_basics.h>

/* Tells whether the argument is such an option. It must outlive the run. One that vgprof lacks
 * ends the run with a sentence on why, unless its value asks for what vgprof does anyway. */
Bool callgrind_options_read(const HChar *argument);

void callgrind_options_print_usage(void);

#endif
