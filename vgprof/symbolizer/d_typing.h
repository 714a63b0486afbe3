/* Finds the type of blocks in D's GC heap. */
#ifndef VGPROF_SYMBOLIZER_D_TYPING_H
#define VGPROF_SYMBOLIZER_D_TYPING_H

#include "symbolizer/typing.h"

typedef struct DTyping DTyping;

DTyping *d_typing_new(const RawRecord *raw, Profile *profile);
void d_typing_free(DTyping *typing);

/* The type of blocks that D's collector gave out. `allocator` is the context of the origin's node.
 */
BlockType d_typing_find(DTyping *typing, const RecordOrigin *origin, uint32_t allocator);

/* The type of blocks of another allocator, if D's collector took them for its own use. */
BlockType d_typing_find_bookkeeping(const DTyping *typing, uint32_t allocator);

#endif
