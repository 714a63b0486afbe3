/* The watches of one shadow stack, in the order in which they began. Their users see watch.h. */
#ifndef VGPROF_TOOL_CALLS_WATCH_LIST_H
#define VGPROF_TOOL_CALLS_WATCH_LIST_H

#include "tool/arch/arch.h"
#include "tool/calls/tree.h"

/* Each user of watches has a static one of these, with at most `ends_late` set. */
typedef struct {
    /* Such watches end once the running stack has been unwound, the outermost first, and may then
     * begin others. The rest end as their frames go, while the function that they watch still runs.
     */
    Bool ends_late;
    UInt number;
} WatchKind;

typedef struct Watch Watch;

/* `returning` is NULL if the function did not return, as when it threw. */
typedef void WatchEnd(const Watch *watch, const Registers *returning);

struct Watch {
    WatchEnd *on_end; /* may be NULL */
    NodeRef node;     /* the context in which it began */
    UWord notes[6];   /* for the watcher */
    /* These two are only for a watch that ends late. */
    Bool is_dropped; /* it ends with its stack, which is not the running one */
    Watch *outer;    /* the next of its kind down the stack */
    /* The rest belongs to the list. */
    const WatchKind *kind;
    Watch *below;
    const Registers *returning; /* while a late one waits for its turn to end */
    UInt frame;
    Bool is_inside_first;
};

enum { WATCH_KIND_LIMIT = 12 }; /* numbered from 1 */

/* It begins as zeros. */
typedef struct {
    /* The outermost watch that does not end late, if its kind is set. Nearly every watch is such a
     * one, and it is not linked, so that it is cheap to begin and to end. */
    Watch first;
    /* The others. */
    Watch *top; /* the innermost of all */
    Watch *innermost[WATCH_KIND_LIMIT];
} WatchList;

/* Whether watch_list_add would take its short way, which calls no function. */
Bool watch_list_is_quick_for(const WatchList *list, const WatchKind *kind);

/* Adds a watch in the running context. `frame` is the depth of its frame. */
Watch *watch_list_add(WatchList *list, WatchKind *kind, WatchEnd *on_end, UInt frame);

/* NULL if it has none of that kind. */
Watch *watch_list_innermost(WatchList *list, const WatchKind *kind);

/* Removes the innermost watch of a late kind without ending it, and returns its frame's depth. */
UInt watch_list_cancel(WatchList *list, const WatchKind *kind);

/* No for an empty list. */
Bool watch_list_top_ends_late(const WatchList *list);

/* Ends the innermost watch. `returning` is as for WatchEnd. */
void watch_list_end_top(WatchList *list, const Registers *returning);

/* Moves the innermost watch, which ends late, to the chain `late` instead. */
void watch_list_postpone_top(WatchList *list, Watch **late, const Registers *returning);

/* Ends the watches of such a chain, which may be empty. */
void watch_list_end_late(Watch *late);

/* Ends all the watches of a stack that is not running. */
void watch_list_drop(WatchList *list);

void watch_list_visit_nodes(WatchList *list, NodeVisitor *visit);

#endif
