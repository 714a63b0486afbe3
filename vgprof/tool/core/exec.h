/* What the core does when the program execs. */
#ifndef VGPROF_TOOL_CORE_EXEC_H
#define VGPROF_TOOL_CORE_EXEC_H

#include <pub_tool_basics.h>

/* `callback` runs when the core is about to end all threads but one, as it does once an exec can no
 * longer fail. */
void core_call_before_ending_threads(void (*callback)(void));

/* Whether programs that this one execs run under the tool too. */
Bool core_traces_children(void);

#endif
