/* What stack.c and watch.c ask of each other. A watch has a frame of the kind FRAME_WATCH, and ends
 * when that frame goes. stack.c keeps the frames, and watch.c the rest. */
#ifndef VGPROF_TOOL_CALLS_STACK_WATCHES_H
#define VGPROF_TOOL_CALLS_STACK_WATCHES_H

#include "tool/calls/tree.h"
#include "tool/calls/watch.h"

enum { WATCH_KIND_LIMIT = 12 }; /* numbered from 1 */

/* The watches of one stack. They begin as zeros. */
typedef struct {
    Watch *top; /* the innermost of all */
    Watch *innermost[WATCH_KIND_LIMIT];
} Watches;

/* ---- In stack.c, for the running stack ---- */

Watches *stack_watches(void);

/* Returns the depth of the new frame. */
UInt stack_push_watch_frame(Addr sp, Bool ends_late);

/* Does to the frame at that depth what watch_cancel promises. */
void stack_cancel_watch_frame(UInt depth, UInt function);

/* ---- In watch.c ---- */

/* The frame of the top watch has gone, as control arrived with `sp`. Ends the watch and says yes,
 * or if it ends late, adds it to the list `late`. */
Bool watches_end_top(Watches *watches, Watch **late, Addr sp, const Registers *returning);

/* Ends the watches of such a list, which may be empty. */
void watches_end_late(Watch *late, Addr sp, const Registers *returning);

/* Ends all the watches of a stack that is not running. */
void watches_drop(Watches *watches);

void watches_visit_nodes(Watches *watches, NodeVisitor *visit);

#endif
