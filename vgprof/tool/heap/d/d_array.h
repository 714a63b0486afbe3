/* From a pointer that D's runtime passes around to the block that it stands for.
 *
 * An array that takes whole pages has its length in a prefix at the start of its block. Since
 * druntime 2.111 the collector hides that, and hands out the address of the first element. The
 * prefix has 16 bytes, or since 2.114 the alignment of the elements if that is more. */
#ifndef VGPROF_TOOL_D_ARRAY_H
#define VGPROF_TOOL_D_ARRAY_H

#include <pub_tool_basics.h>

/* Bits of core.memory.GC.BlkAttr. */
enum { D_APPENDABLE = 1 << 3, D_NO_INTERIOR = 1 << 4 };

/* The start of the block for which gc_malloc or gc_calloc has just returned `address`. */
Addr d_array_new_block(Addr address, SizeT size, UInt attributes);

/* Whether a request to a runtime that does not hide the prefix is for an array with one. */
Bool d_array_includes_prefix(SizeT size, UInt attributes);

/* The live block whose prefix ends at the address, or 0. */
Addr d_array_block_around(Addr address);

/* The live block of whole pages that has the address in its first page, or 0. */
Addr d_array_extended_block(Addr address);

#endif
