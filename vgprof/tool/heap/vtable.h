/* Sees whether a block starts with a pointer to a C++ vtable. The symbolizer finds the class. */
#ifndef VGPROF_TOOL_VTABLE_H
#define VGPROF_TOOL_VTABLE_H

#include <pub_tool_basics.h>

/* The type name for what the block starts with now, or 0. The block may be unreadable. */
UInt vtable_type_of(Addr block, SizeT size);

/* To be called whenever memory is mapped, unmapped or protected. */
void vtable_forget_mappings(void);

#endif
