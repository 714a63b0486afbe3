/* Watches wait for the running function to end, whether it returns or is unwound. Each belongs to
 * the shadow stack that was running when it began. */
#ifndef VGPROF_TOOL_CALLS_WATCH_H
#define VGPROF_TOOL_CALLS_WATCH_H

#include "tool/calls/watch_list.h"

/* Begins to watch the function whose entry had the stack pointer `sp`. */
Watch *watch_begin(WatchKind *kind, Addr sp, WatchEnd *on_end);

/* The same, but returns NULL if the running stack has a watch of that kind already. */
Watch *watch_begin_outermost(WatchKind *kind, Addr sp, WatchEnd *on_end);

/* The short way for a kind that does not end late. It calls no function, and so spares its caller
 * the saving of registers. NULL if one of the two above is needed, as inside another such watch. */
Watch *watch_try_begin(WatchKind *kind, Addr sp, WatchEnd *on_end);

/* NULL if the running stack has none of that kind. */
Watch *watch_innermost(const WatchKind *kind);

/* Cancels the innermost watch of a late kind, after which `function` was entered, and ends that: at
 * once if it is running, and otherwise when control is back in it. */
void watch_cancel(const WatchKind *kind, UInt function);

/* The short way for the commonest slow return. If nothing but one watch keeps translated code from
 * handling this return, and it does not end late, ends that and says yes. */
Bool watch_end_at_return(const Registers *returning);

#endif
