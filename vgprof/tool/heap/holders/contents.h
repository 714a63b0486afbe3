/* Which bytes of a block of the C heap are the program's: none of what an earlier block left there,
 * but all that the allocator has said it may use. */
#ifndef VGPROF_TOOL_HOLDERS_CONTENTS_H
#define VGPROF_TOOL_HOLDERS_CONTENTS_H

#include <pub_tool_basics.h>

void contents_init(void);

/* Must be told of each new block of any heap. */
void contents_note_block(Addr address, SizeT size);

/* Zeroes the words that may point to blocks in the part of a new block that has no value yet. It
 * follows the first `kept` bytes, which a realloc has copied. */
void contents_clear_stale_pointers(Addr address, SizeT kept, SizeT size);

/* At least `size`, which was asked for. */
SizeT contents_capacity(Addr address, SizeT size);

#endif
