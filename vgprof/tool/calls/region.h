/* Named regions: frames that the program opens by request.
 *
 * A region is a function of the tree that runs the code of another, its host. It is entered like a
 * tail call, so the host's own instructions inside it, and its calls, are the region's. If the host
 * returns first, as a wrapper of the request does, the region goes on in the caller. */
#ifndef VGPROF_TOOL_REGION_H
#define VGPROF_TOOL_REGION_H

#include <pub_tool_basics.h>

void region_init(void);

void region_begin(const HChar *name);

/* Ends the running stack's innermost region, if it has one: at once, or if its host is not the
 * running function, when control is back there. */
void region_end(void);

/* A thread's stacks begin inside the regions that its parent was in. */
void region_create_thread(ThreadId parent, ThreadId child);
void region_begin_stack(void);

/* The same for a program that this one execs, which passes each name to region_inherit. */
void region_visit_open(void (*visit)(const HChar *name));
void region_inherit(const HChar *name);

#endif
