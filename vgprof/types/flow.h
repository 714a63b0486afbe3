/* Follows a block's address from the allocator's return through the code that receives it, and
 * notes each type that the DWARF gives to it on the way. */
#ifndef VGPROF_TYPES_FLOW_H
#define VGPROF_TYPES_FLOW_H

#include "types/catalog.h"
#include "types/clues.h"
#include "types/stack.h"
#include "types/variables.h"
#include "types/vtables.h"

/* What has been read of the program so far. */
typedef struct {
    Variables *variables;
    Catalog *catalog;
    Vtables *vtables;
} Knowledge;

void flow_gather(const Knowledge *knowledge, Trail *trail, Clues *clues);

#endif
