/* Tells the collector of the program's faults, whether or not the program survives them. */
#ifndef VGPROF_TOOL_CORE_FAULTS_H
#define VGPROF_TOOL_CORE_FAULTS_H

#include <pub_tool_basics.h>

/* `callback` runs before the core delivers a fault of a translation. Callbacks run in the order in
 * which they were added. */
void core_call_at_faults(void (*callback)(ThreadId id));

#endif
