/* The header that an inlined allocation wrapper puts before the block that it hands out.
 *
 * A wrapper that is called shows its header by the address that it returns. One that is inlined
 * returns nothing in the machine code, and its caller's clues are mixed with its own. */
#ifndef VGPROF_TYPES_INLINED_HEADER_H
#define VGPROF_TYPES_INLINED_HEADER_H

#include "symbols/code.h"
#include "types/clues.h"

/* If the allocator's call is in a `scope` that is inlined, returns void * and points at a header
 * behind which `clues` has an object, drops the header's clues and adds to `header_size`. */
void inlined_header_skip(const Scope *scope, Clues *clues);

#endif
