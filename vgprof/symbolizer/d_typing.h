/* Finds the type of blocks in D's GC heap. */
#ifndef VGPROF_SYMBOLIZER_D_TYPING_H
#define VGPROF_SYMBOLIZER_D_TYPING_H

#include "symbolizer/typing.h"

typedef struct DTyping DTyping;

DTyping *d_typing_new(const RawRecord *raw, Profile *profile);
void d_typing_free(DTyping *typing);

/* `type_name` is the record's, or 0, and `allocator` is the context of the allocating call. */
BlockType d_typing_find(DTyping *typing, uint32_t type_name, uint32_t allocator);

#endif
