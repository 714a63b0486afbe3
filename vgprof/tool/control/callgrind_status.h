/* The answer to `status internal`, from which callgrind_control shows a process's figures and
 * stacks. Of the events it has only instructions. */
#ifndef VGPROF_TOOL_CONTROL_CALLGRIND_STATUS_H
#define VGPROF_TOOL_CONTROL_CALLGRIND_STATUS_H

void callgrind_status_print(void);

#endif
