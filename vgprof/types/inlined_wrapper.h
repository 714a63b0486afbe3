/* Tells what an inlined wrapper of an allocator does with a block from what its caller does. */
#ifndef VGPROF_TYPES_INLINED_WRAPPER_H
#define VGPROF_TYPES_INLINED_WRAPPER_H

#include "types/passage.h"

/* The outermost of the inlined calls around `scope` that all return void *, or NULL. */
const Scope *inlined_wrapper_find(const Scope *scope);

/* An inlined wrapper returns nothing that could be seen. Its header ends where the rest of the
 * function's pointers begin. */
void inlined_wrapper_set_aside(Passage *passage);

#endif
