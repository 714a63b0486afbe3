/* Which programs Valgrind cannot run. Asked to follow an exec of one, the core would make the exec
 * fail, or end the process. */
#ifndef VGPROF_TOOL_FOLLOWING_H
#define VGPROF_TOOL_FOLLOWING_H

#include <pub_tool_basics.h>

/* Call it before each exec, with the address of the new environment. */
void following_expect_exec(Addr environment);

/* A sentence on why that exec must run the program natively, or NULL. */
const HChar *following_find_obstacle(const HChar *path);

#endif
