/* Follows a block's address through one function that receives it from a call, and notes each type
 * that the DWARF gives to it on the way. */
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

/* What the function does with the block. */
typedef struct {
    GArray *clues; /* for the caller to free */
    Held returned;
    bool is_kept;           /* its address is stored outside the stack */
    bool writes_first_word; /* and not in a constructor */
    bool writes_anywhere;   /* at an offset that is not constant */
} Passage;

/* The frame must have DWARF for its site. `received` is what the call there returns: of no kind
 * if it stores the block through its first argument instead. */
Passage flow_follow(const Knowledge *knowledge, const TypesFrame *frame, Held received);

#endif
