/* Sees whether a block starts with a pointer to a C++ vtable. The symbolizer finds the class. */
#ifndef VGPROF_TOOL_VTABLE_H
#define VGPROF_TOOL_VTABLE_H

#include <pub_tool_basics.h>

/* The type name for what the block starts with now, or 0. The block may be unreadable. */
UInt vtable_type_of(Addr block, SizeT size);

/* The same in two steps, between which the block may change but no mapping may. The first calls no
 * function. It says no if it does not know the block to be readable; vtable_type_of finds that out.
 */
Bool vtable_peek(Addr block, Addr *first_word);
UInt vtable_type_for(Addr first_word);

/* To be called whenever memory is mapped, unmapped or protected. */
void vtable_forget_mappings(void);

#endif
