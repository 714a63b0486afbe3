/* Puts the blocks of a raw record's C heap to types/types.h. */
#ifndef VGPROF_SYMBOLIZER_INFERENCE_H
#define VGPROF_SYMBOLIZER_INFERENCE_H

#include "symbolizer/naming.h"
#include "types/types.h"

typedef struct Inference Inference;

Inference *inference_new(const Naming *naming);
void inference_free(Inference *inference);

/* The type of the blocks of a tally. Segments come one after the other. */
TypesAnswer inference_find(Inference *inference, const RawSegment *segment,
                           const RecordOrigin *origin, const RecordTally *tally);

#endif
