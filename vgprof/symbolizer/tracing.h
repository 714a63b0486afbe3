/* Turns the events of a raw record into a trace file, with the profile's names, stacks and types.
 */
#ifndef VGPROF_SYMBOLIZER_TRACING_H
#define VGPROF_SYMBOLIZER_TRACING_H

#include <stdio.h>

#include "symbolizer/heap.h"

typedef struct Tracing Tracing;

Tracing *tracing_new(const Naming *naming);

/* Takes over the contexts of the segment's nodes and the types of its tallies. */
void tracing_add_segment(Tracing *tracing, const RawSegment *segment, uint32_t *contexts,
                         uint32_t *types);

/* Comes when the profile has all its functions. Frees `tracing`. */
void tracing_finish(Tracing *tracing, const Heap *heap, FILE *stream);

#endif
