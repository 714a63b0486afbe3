/* mimalloc's heaps, whose blocks the program can free all at once. Each is a pool (see pools.h).
 *
 * A block gets into a heap in three ways: the call names the heap; it names a "theap", which is
 * one thread's part of a heap; or it names neither, and the thread has made one its default. */
#ifndef VGPROF_TOOL_MIMALLOC_H
#define VGPROF_TOOL_MIMALLOC_H

#include <pub_tool_basics.h>

void mimalloc_init(void);

/* The pool for a heap or a theap, or 0 if that can never be destroyed. */
UWord mimalloc_pool_of(UWord heap);

/* Whether any thread has ever set a default heap. */
extern Bool mimalloc_has_defaults;

/* The pool for a call that names no heap, of the allocator's function at `code`; or 0. */
UWord mimalloc_default_pool(Addr code);

#endif
