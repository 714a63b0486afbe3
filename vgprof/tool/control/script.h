/* Steers a run: the requests of vgprof.h and of callgrind, and what a new thread or program takes
 * over from the one that starts it. */
#ifndef VGPROF_TOOL_SCRIPT_H
#define VGPROF_TOOL_SCRIPT_H

#include <pub_tool_basics.h>

/* Under `vgprof as-callgrind`, translated code notes here the stretch that ends in a request. */
typedef struct {
    UWord id;
    Addr start;
} RequestStretch;
extern RequestStretch script_request_stretch;

/* Call it before any code is translated. */
void script_init(void);

/* The core calls this. */
void script_create_thread(ThreadId parent, ThreadId child);

/* Call it just before an exec. */
void script_hand_down(void);

#endif
