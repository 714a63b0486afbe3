/* What stack.c and watch.c ask of each other. A watch has a frame of the kind FRAME_WATCH, and ends
 * when that frame goes. stack.c keeps the frames, and watch.c the rest. */
#ifndef VGPROF_TOOL_CALLS_STACK_WATCHES_H
#define VGPROF_TOOL_CALLS_STACK_WATCHES_H

#include "tool/calls/tree.h"
#include "tool/calls/watch.h"

enum { WATCH_KIND_LIMIT = 12 }; /* numbered from 1 */

/* The watches of one stack. They begin as zeros. */
typedef struct {
    /* The outermost watch that does not end late, if its kind is set. Nearly every watch is such a
     * one, and it is in no list, so that it is cheap to begin and to end. */
    Watch first;
    /* The others. */
    Watch *top; /* the innermost of all */
    Watch *innermost[WATCH_KIND_LIMIT];
} Watches;

/* ---- In stack.c, for the running stack ---- */

Watches *stack_watches(void);

/* Whether a frame can be pushed without growing the stack. */
Bool stack_has_room(void);

/* Returns the depth of the new frame. */
UInt stack_push_watch_frame(Addr sp, Bool ends_late);

/* Pops the top frame if it is a watch's, and all that stands between a return to `sp` and the plain
 * frame that translated code expects. */
Bool stack_pop_lone_watch_frame(Addr sp);

/* Does to the frame at that depth what watch_cancel promises. */
void stack_cancel_watch_frame(UInt depth, UInt function);

/* ---- In watch.c ---- */

/* The frame of the top watch has gone. Ends the watch and says yes, or if it ends late, adds it to
 * the list `late`. `returning` is as for WatchEnd. */
Bool watches_end_top(Watches *watches, Watch **late, const Registers *returning);

/* Ends the watches of such a list, which may be empty. */
void watches_end_late(Watch *late);

/* Ends all the watches of a stack that is not running. */
void watches_drop(Watches *watches);

void watches_visit_nodes(Watches *watches, NodeVisitor *visit);

#endif
