#include "tool/calls/watch_list.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/inlining.h"

static Watch *spare_watches;

/* ---- Beginning ---- */

static Watch *fill(Watch *watch, const WatchKind *kind, WatchEnd *on_end)
{
    watch->on_end = on_end;
    watch->node = node_ref(tree_running());
    watch->kind = kind;
    return watch;
}

OUT_OF_LINE FLATTENED static Watch *add_linked(WatchList *list, WatchKind *kind, WatchEnd *on_end,
                                               UInt frame)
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
    watch->frame = frame;
    watch->is_dropped = False;
    watch->is_inside_first = list->first.kind != NULL;
    watch->outer = list->innermost[kind->number];
    watch->below = list->top;
    list->top = list->innermost[kind->number] = watch;
    return fill(watch, kind, on_end);
}

Bool watch_list_is_quick_for(const WatchList *list, const WatchKind *kind)
{
    return !list->first.kind && !kind->ends_late;
}

Watch *watch_list_add(WatchList *list, WatchKind *kind, WatchEnd *on_end, UInt frame)
{
    return LIKELY(watch_list_is_quick_for(list, kind)) ? fill(&list->first, kind, on_end)
                                                       : add_linked(list, kind, on_end, frame);
}

Watch *watch_list_innermost(WatchList *list, const WatchKind *kind)
{
    Watch *const linked = list->innermost[kind->number];
    return !linked && list->first.kind == kind ? &list->first : linked;
}

/* ---- Ending ---- */

/* Yes for an empty list too. */
static Bool is_first_innermost(const WatchList *list)
{
    return LIKELY(!list->top) || (list->first.kind && !list->top->is_inside_first);
}

static void call_on_end(const Watch *watch, const Registers *returning)
{
    if (LIKELY(watch->on_end))
        watch->on_end(watch, returning);
}

static void end_first(WatchList *list, const Registers *returning)
{
    list->first.kind = NULL;
    call_on_end(&list->first, returning);
}

static Watch *take_top(WatchList *list)
{
    Watch *const watch = list->top;
    list->top = watch->below;
    list->innermost[watch->kind->number] = watch->outer;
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

Bool watch_list_top_ends_late(const WatchList *list)
{
    return !is_first_innermost(list) && list->top->kind->ends_late;
}

void watch_list_end_top(WatchList *list, const Registers *returning)
{
    if (LIKELY(is_first_innermost(list)))
        end_first(list, returning);
    else
        end_taken(take_top(list), returning);
}

void watch_list_postpone_top(WatchList *list, Watch **late, const Registers *returning)
{
    Watch *const watch = take_top(list);
    watch->returning = returning;
    watch->below = *late;
    *late = watch;
}

void watch_list_end_late(Watch *late)
{
    while (UNLIKELY(late)) {
        Watch *const watch = late;
        late = watch->below;
        end_taken(watch, watch->returning);
    }
}

void watch_list_drop(WatchList *list)
{
    while (list->top || list->first.kind) {
        if (watch_list_top_ends_late(list))
            list->top->is_dropped = True;
        watch_list_end_top(list, NULL);
    }
}

UInt watch_list_cancel(WatchList *list, const WatchKind *kind)
{
    Watch *const watch = watch_list_innermost(list, kind);
    Watch **link = &list->top;
    while (*link != watch)
        link = &(*link)->below;
    *link = watch->below;
    list->innermost[kind->number] = watch->outer;
    const UInt frame = watch->frame;
    free_watch(watch);
    return frame;
}

/* ---- Nodes ---- */

void watch_list_visit_nodes(WatchList *list, NodeVisitor *visit)
{
    if (list->first.kind)
        visit(&list->first.node);
    for (Watch *watch = list->top; watch; watch = watch->below)
        visit(&watch->node);
}
