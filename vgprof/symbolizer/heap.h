/* Turns the tallies of a raw record into a profile's heap rows, each charged to the line that
 * called the outermost allocator. A wrapper named by --alloc-fn is an allocator too. */
#ifndef VGPROF_SYMBOLIZER_HEAP_H
#define VGPROF_SYMBOLIZER_HEAP_H

#include "symbolizer/naming.h"

typedef struct Heap Heap;

Heap *heap_new(Naming *naming);

/* `contexts` has the context of each node of the segment. */
void heap_add_segment(Heap *heap, const RawSegment *segment, const uint32_t *contexts);

/* Charges the instructions inside allocators, once all contexts have theirs, and frees `heap`. */
void heap_finish(Heap *heap);

#endif
