/* Turns the history of a raw record's tallies into the profile's slices: the live bytes of the
 * largest sites and types over time. */
#ifndef VGPROF_SYMBOLIZER_SLICES_H
#define VGPROF_SYMBOLIZER_SLICES_H

#include "symbolizer/heap.h"

typedef struct Slices Slices;

Slices *slices_new(const Naming *naming);

/* Call it after heap_add_segment, with the same `contexts` and `types`. */
void slices_add_segment(Slices *slices, const Heap *heap, const RawSegment *segment,
                        const uint32_t *contexts, const uint32_t *types);

/* Call it once the wrappers are known, which decide the sites. It frees `slices`. */
void slices_finish(Slices *slices);

#endif
