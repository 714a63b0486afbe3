/* Turns the accesses of a raw record into a profile's fields and accesses. */
#ifndef VGPROF_SYMBOLIZER_ACCESSES_H
#define VGPROF_SYMBOLIZER_ACCESSES_H

#include "symbolizer/heap.h"

typedef struct Accesses Accesses;

Accesses *accesses_new(Naming *naming, Heap *heap);

/* Call it after heap_add_segment, with the same arguments. */
void accesses_add_segment(Accesses *accesses, const RawSegment *segment, const uint32_t *contexts);

/* Adds the accesses to blocks that left no trace, and frees `accesses`. */
void accesses_finish(Accesses *accesses);

#endif
