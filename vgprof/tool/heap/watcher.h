/* For what must look at the heap as it changes. At each call, heap_visit_live_blocks gives the
 * blocks that the accounts have, and their memory is as the program left it. */
#ifndef VGPROF_TOOL_HEAP_WATCHER_H
#define VGPROF_TOOL_HEAP_WATCHER_H

#include <pub_tool_basics.h>

typedef struct {
    /* For a resize, the old block has gone already. */
    void (*before_allocation)(Addr address, SizeT size, Bool is_resize);
    /* A block is about to be added whose bytes after the first `kept` have no value yet. The
     * address is 0 if the call has failed. */
    void (*uninitialised)(Addr address, SizeT kept, SizeT size);
    /* `size` is 0 if no block is known there. For a sweep, the address is 0 and the size ~0. */
    void (*before_free)(Addr address, SizeT size);
    /* D's runtime is about to collect for the last time, and to give its heap back. */
    void (*before_runtime_end)(void);
} HeapWatcher;

/* NULL if there is none. */
extern const HeapWatcher *heap_watcher;

#define HEAP_WATCHER_CALL(member, ...)                                                             \
    (UNLIKELY(heap_watcher) ? heap_watcher->member(__VA_ARGS__) : (void)0)

#endif
