/* What watch.c needs of the running stack; stack.c defines it. A watch has a frame of the kind
 * FRAME_WATCH, and ends when that frame goes. */
#ifndef VGPROF_TOOL_CALLS_STACK_WATCHES_H
#define VGPROF_TOOL_CALLS_STACK_WATCHES_H

#include "tool/calls/watch_list.h"

WatchList *stack_watches(void);

/* Whether a frame can be pushed without growing the stack. */
Bool stack_has_room(void);

/* Returns the depth of the new frame. */
UInt stack_push_watch_frame(Addr sp, Bool ends_late);

/* Pops the top frame if it is a watch's, and all that stands between a return to `sp` and the plain
 * frame that translated code expects. */
Bool stack_pop_lone_watch_frame(Addr sp);

/* Does to the frame at that depth what watch_cancel promises. */
void stack_cancel_watch_frame(UInt depth, UInt function);

#endif
