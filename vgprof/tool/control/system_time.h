/* --collect-systime: the number of system calls and the time that they take, charged to the context
 * that makes them. */
#ifndef VGPROF_TOOL_CONTROL_SYSTEM_TIME_H
#define VGPROF_TOOL_CONTROL_SYSTEM_TIME_H

/* Call it before tree_init. Without the option, it does nothing. */
void system_time_init(void);

#endif
