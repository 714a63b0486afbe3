/* Finds the type of blocks in D's GC heap. */
#ifndef VGPROF_SYMBOLIZER_D_TYPING_H
#define VGPROF_SYMBOLIZER_D_TYPING_H

#include "symbolizer/typing.h"

typedef struct DTyping DTyping;

DTyping *d_typing_new(const RawRecord *raw, Profile *profile);
void d_typing_free(DTyping *typing);

/* `allocator` is the context of the origin's node. In other heaps, only the blocks that the
 * collector takes for its own use get a type here. */
BlockType d_typing_find(DTyping *typing, const RecordOrigin *origin, uint32_t allocator);

#endif
