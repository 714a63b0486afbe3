#include "tool/calls/watch.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_mallocfree.h>

#include "tool/calls/stack_watches.h"

static Watch *spare_watches;

Watch *watch_begin(WatchKind *kind, Addr sp, WatchEnd *on_end)
{
    static UInt kind_count;
    if (UNLIKELY(!kind->number)) {
        kind->number = ++kind_count;
        tl_assert(kind_count < WATCH_KIND_LIMIT);
    }
    Watch *watch = spare_watches;
    if (LIKELY(watch))
        spare_watches = watch->below;
    else
        watch = VG_(perm_malloc)(sizeof *watch, _Alignof(Watch));
    Watches *const watches = stack_watches();
    watch->frame = stack_push_watch_frame(sp, kind->ends_late);
    watch->on_end = on_end;
    watch->node = node_ref(tree_running());
    watch->is_dropped = False;
    watch->outer = watches->innermost[kind->number];
    watch->below = watches->top;
    watch->innermost = &watches->innermost[kind->number];
    watch->ends_late = kind->ends_late;
    watch->sp = sp;
    return watches->top = watches->innermost[kind->number] = watch;
}

Watch *watch_begin_outermost(WatchKind *kind, Addr sp, WatchEnd *on_end)
{
    return watch_innermost(kind) ? NULL : watch_begin(kind, sp, on_end);
}

Watch *watch_innermost(const WatchKind *kind)
{
    return stack_watches()->innermost[kind->number];
}

static Watch *take_top(Watches *watches)
{
    Watch *const watch = watches->top;
    watches->top = watch->below;
    *watch->innermost = watch->outer;
    return watch;
}

static void free_watch(Watch *watch)
{
    watch->below = spare_watches;
    spare_watches = watch;
}

static void end_watch(Watch *watch, Addr sp, const Registers *returning)
{
    if (watch->on_end)
        watch->on_end(watch, watch->sp + ARCH_CALL_PUSHES == sp ? returning : NULL);
    free_watch(watch);
}

void watch_cancel(const WatchKind *kind, UInt function)
{
    Watch *const watch = watch_innermost(kind);
    Watch **link = &stack_watches()->top;
    while (*link != watch)
        link = &(*link)->below;
    *link = watch->below;
    *watch->innermost = watch->outer;
    stack_cancel_watch_frame(watch->frame, function);
    free_watch(watch);
}

Bool watches_end_top(Watches *watches, Watch **late, Addr sp, const Registers *returning)
{
    Watch *const watch = take_top(watches);
    if (watch->ends_late) {
        watch->below = *late;
        *late = watch;
        return False;
    }
    end_watch(watch, sp, returning);
    return True;
}

void watches_end_late(Watch *late, Addr sp, const Registers *returning)
{
    while (UNLIKELY(late)) {
        Watch *const watch = late;
        late = watch->below;
        end_watch(watch, sp, returning);
    }
}

void watches_drop(Watches *watches)
{
    while (watches->top) {
        watches->top->is_dropped = True;
        end_watch(take_top(watches), 0, NULL);
    }
}

void watches_visit_nodes(Watches *watches, NodeVisitor *visit)
{
    for (Watch *watch = watches->top; watch; watch = watch->below)
        visit(&watch->node);
}
