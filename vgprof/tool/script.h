/* The requests that steer a run: vgprof.h's own, and callgrind's. */
#ifndef VGPROF_TOOL_SCRIPT_H
#define VGPROF_TOOL_SCRIPT_H

void script_init(void);

#endif
