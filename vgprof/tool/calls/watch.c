#include "tool/calls/watch.h"

#include "tool/calls/stack_watches.h"

Watch *watch_begin(WatchKind *kind, Addr sp, WatchEnd *on_end)
{
    const UInt frame = stack_push_watch_frame(sp, kind->ends_late);
    return watch_list_add(stack_watches(), kind, on_end, frame);
}

Watch *watch_begin_outermost(WatchKind *kind, Addr sp, WatchEnd *on_end)
{
    return watch_innermost(kind) ? NULL : watch_begin(kind, sp, on_end);
}

Watch *watch_try_begin(WatchKind *kind, Addr sp, WatchEnd *on_end)
{
    const Bool is_quick = watch_list_is_quick_for(stack_watches(), kind) && stack_has_room();
    return LIKELY(is_quick) ? watch_begin(kind, sp, on_end) : NULL;
}

Watch *watch_innermost(const WatchKind *kind)
{
    return watch_list_innermost(stack_watches(), kind);
}

void watch_cancel(const WatchKind *kind, UInt function)
{
    stack_cancel_watch_frame(watch_list_cancel(stack_watches(), kind), function);
}

Bool watch_end_at_return(const Registers *returning)
{
    WatchList *const list = stack_watches();
    if (UNLIKELY(watch_list_top_ends_late(list) || !stack_pop_lone_watch_frame(arch_sp(returning))))
        return False;
    watch_list_end_top(list, returning);
    return True;
}
