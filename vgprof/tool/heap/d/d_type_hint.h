/* The type of a block that D's runtime allocates. Mostly it passes a TypeInfo along. For the parts
 * of an associative array and for `new int` it keeps that to itself, some calls further up. */
#ifndef VGPROF_TOOL_D_TYPE_HINT_H
#define VGPROF_TOOL_D_TYPE_HINT_H

#include <pub_tool_basics.h>

void d_type_hint_init(void);

/* The type name, or 0, for the call of an allocator that is being entered with these arguments. */
UInt d_type_hint_name(SizeT size, UInt attributes, Addr info);

#endif
