/* The life of the profiled process: its forks, execs and end, and the system calls by which it
 * confines itself or looks for children. */
#ifndef VGPROF_TOOL_PROCESS_H
#define VGPROF_TOOL_PROCESS_H

#include <pub_tool_basics.h>

/* Ends the run if no profile could be written. Call it before the other modules start. */
void process_init(void);

void process_before_system_call(UInt number, const UWord *arguments);
void process_after_system_call(UInt number, const UWord *arguments, SysRes result);

/* Writes the last profile. */
void process_finish(void);

#endif
