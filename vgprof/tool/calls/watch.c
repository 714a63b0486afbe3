#include "tool/calls/watch.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/inlining.h"
#include "tool/calls/stack_watches.h"

static Watch *spare_watches;

/* ---- Beginning ---- */

static Watch *fill(Watch *watch, const WatchKind *kind, WatchEnd *on_end)
{
    watch->on_end = on_end;
    watch->node = node_ref(tree_running());
    watch->kind = kind;
    return watch;
}

static Watch *begin_first(const WatchKind *kind, Addr sp, WatchEnd *on_end)
{
    stack_push_watch_frame(sp, False);
    return fill(&stack_watches()->first, kind, on_end);
}

OUT_OF_LINE FLATTENED static Watch *begin_listed(WatchKind *kind, Addr sp, WatchEnd *on_end)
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
    watch->is_dropped = False;
    watch->is_inside_first = watches->first.kind != NULL;
    watch->outer = watches->innermost[kind->number];
    watch->below = watches->top;
    watches->top = watches->innermost[kind->number] = watch;
    return fill(watch, kind, on_end);
}

Watch *watch_try_begin(const WatchKind *kind, Addr sp, WatchEnd *on_end)
{
    return LIKELY(!stack_watches()->first.kind && stack_has_room()) ? begin_first(kind, sp, on_end)
                                                                    : NULL;
}

Watch *watch_begin(WatchKind *kind, Addr sp, WatchEnd *on_end)
{
    return LIKELY(!stack_watches()->first.kind && !kind->ends_late)
               ? begin_first(kind, sp, on_end)
               : begin_listed(kind, sp, on_end);
}

Watch *watch_begin_outermost(WatchKind *kind, Addr sp, WatchEnd *on_end)
{
    return watch_innermost(kind) ? NULL : watch_begin(kind, sp, on_end);
}

Watch *watch_innermost(const WatchKind *kind)
{
    Watches *const watches = stack_watches();
    Watch *const listed = watches->innermost[kind->number];
    return !listed && watches->first.kind == kind ? &watches->first : listed;
}

/* ---- Ending ---- */

/* For a stack that has a watch. */
static Bool is_first_innermost(const Watches *watches)
{
    return LIKELY(!watches->top) || (watches->first.kind && !watches->top->is_inside_first);
}

static void call_on_end(const Watch *watch, const Registers *returning)
{
    if (LIKELY(watch->on_end))
        watch->on_end(watch, returning);
}

static void end_first(Watches *watches, const Registers *returning)
{
    watches->first.kind = NULL;
    call_on_end(&watches->first, returning);
}

static Watch *take_top(Watches *watches)
{
    Watch *const watch = watches->top;
    watches->top = watch->below;
    watches->innermost[watch->kind->number] = watch->outer;
    return watch;
}

static void free_watch(Watch *watch)
{
    watch->below = spare_watches;
    spare_watches = watch;
}

OUT_OF_LINE static void end_taken(Watch *watch, const Registers *returning)
{
    call_on_end(watch, returning);
    free_watch(watch);
}

static Bool does_innermost_end_late(const Watches *watches)
{
    return !is_first_innermost(watches) && watches->top->kind->ends_late;
}

static void end_innermost(Watches *watches, const Registers *returning)
{
    if (LIKELY(is_first_innermost(watches)))
        end_first(watches, returning);
    else
        end_taken(take_top(watches), returning);
}

Bool watch_end_at_return(const Registers *returning)
{
    Watches *const watches = stack_watches();
    if (UNLIKELY(does_innermost_end_late(watches) ||
                 !stack_pop_lone_watch_frame(arch_sp(returning))))
        return False;
    end_innermost(watches, returning);
    return True;
}

Bool watches_end_top(Watches *watches, Watch **late, const Registers *returning)
{
    if (!does_innermost_end_late(watches)) {
        end_innermost(watches, returning);
        return True;
    }
    Watch *const watch = take_top(watches);
    watch->returning = returning;
    watch->below = *late;
    *late = watch;
    return False;
}

void watches_end_late(Watch *late)
{
    while (UNLIKELY(late)) {
        Watch *const watch = late;
        late = watch->below;
        end_taken(watch, watch->returning);
    }
}

void watches_drop(Watches *watches)
{
    while (watches->top || watches->first.kind) {
        if (does_innermost_end_late(watches))
            watches->top->is_dropped = True;
        end_innermost(watches, NULL);
    }
}

void watch_cancel(const WatchKind *kind, UInt function)
{
    Watches *const watches = stack_watches();
    Watch *const watch = watch_innermost(kind);
    Watch **link = &watches->top;
    while (*link != watch)
        link = &(*link)->below;
    *link = watch->below;
    watches->innermost[kind->number] = watch->outer;
    stack_cancel_watch_frame(watch->frame, function);
    free_watch(watch);
}

/* ---- Nodes ---- */

void watches_visit_nodes(Watches *watches, NodeVisitor *visit)
{
    if (watches->first.kind)
        visit(&watches->first.node);
    for (Watch *watch = watches->top; watch; watch = watch->below)
        visit(&watch->node);
}
