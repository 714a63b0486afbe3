/* Finds the type of heap blocks. */
#ifndef VGPROF_SYMBOLIZER_TYPING_H
#define VGPROF_SYMBOLIZER_TYPING_H

#include "symbolizer/naming.h"

/* Ids in the profile; all zeros for untyped blocks. */
typedef struct {
    uint32_t type;
    uint32_t evidence;
    const char *node; /* as in TypesAnswer, as is the next */
    uint64_t header_size;
} BlockType;

typedef struct Typing Typing;

Typing *typing_new(Naming *naming);
void typing_free(Typing *typing);

/* The type of the blocks of a tally in `segment`. */
BlockType typing_find(Typing *typing, const RawSegment *segment, const RecordOrigin *origin,
                      const RecordTally *tally);

#endif
