/* Starts the server, `vgprof symbolize --serve`, so that the profiled program gets no signal from
 * it. Nothing that the program has done to its folder, environment or signals is passed on. */
#ifndef VGPROF_TOOL_SERVER_PROCESS_H
#define VGPROF_TOOL_SERVER_PROCESS_H

#include <pub_tool_basics.h>

/* Ends the run if there is no `vgprof` beside the collector. */
void server_process_init(void);

/* The path of that `vgprof`. */
const HChar *server_process_program(void);

/* Returns the socket to the new server, or -1. A detached server is no child of
 * this process, which must not have pid 1. Any other is, and a wait with __WALL would see it. */
Int server_process_start(Bool is_detached);

/* Waits for the end of the server that was started last, if it is this process's child. Says why it
 * failed, if it did. */
void server_process_reap(void);

#endif
