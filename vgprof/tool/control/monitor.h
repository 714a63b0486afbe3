/* The commands that vgdb, GDB's `monitor` and `vgprof control` send to a running process. */
#ifndef VGPROF_TOOL_MONITOR_H
#define VGPROF_TOOL_MONITOR_H

#include <pub_tool_basics.h>

/* Tells whether the command is one of the collector's. */
Bool monitor_run(const HChar *line);

#endif
