/* Turns the tallies of a raw record into a profile's heap rows, each charged to the line that
 * called the outermost allocator. A wrapper named by --alloc-fn is an allocator too. */
#ifndef VGPROF_SYMBOLIZER_HEAP_H
#define VGPROF_SYMBOLIZER_HEAP_H

#include "symbolizer/typing.h"

typedef struct Heap Heap;

Heap *heap_new(Naming *naming);

/* `contexts` has the context of each node of the segment. `types` gets the type of each tally. */
void heap_add_segment(Heap *heap, const RawSegment *segment, const uint32_t *contexts,
                      uint32_t *types);

/* The type of a tally's blocks. The tally need not be one of the segment's. */
BlockType heap_find_type(Heap *heap, const RawSegment *segment, const uint32_t *contexts,
                         const RecordOrigin *origin, const RecordTally *tally);

/* Sets the context and location of `row` for what happened in the frame `context`. */
void heap_charge(const Heap *heap, uint32_t context, ProfileHeapRow *row);

static inline uint8_t heap_size_class(uint64_t size)
{
    return size > 1 ? g_bit_storage(size - 1) : 0;
}

/* Charges the instructions inside allocators, once all contexts have theirs, and frees `heap`. */
void heap_finish(Heap *heap);

#endif
