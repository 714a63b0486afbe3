/* What following a block through one function starts from, and what it finds. */
#ifndef VGPROF_TYPES_PASSAGE_H
#define VGPROF_TYPES_PASSAGE_H

#include "types/catalog.h"
#include "types/clues.h"
#include "types/routes.h"
#include "types/variables.h"
#include "types/vtables.h"

/* What has been read of the program so far. */
typedef struct {
    Variables *variables;
    Catalog *catalog;
    Vtables *vtables;
    Routes *routes;
} Knowledge;

/* What the function does with the block. */
typedef struct {
    GArray *clues;                  /* for the caller to free */
    Held arguments[ARGUMENT_LIMIT]; /* of the call that gives it the block */
    Held returned;
    Die *output;             /* void *, if it stores the block through a pointer to that */
    uint64_t header_size;    /* of a wrapper that is inlined in it */
    bool is_kept_by_wrapper; /* by that one */
    bool is_kept;            /* its address is stored outside the stack */
    bool writes_first_word;  /* and not in a constructor */
    bool writes_anywhere;    /* at an offset that is not constant */
    bool is_used;            /* it writes to the block, or gives it to a function but memset */
    bool points_into_itself;
    Terms stored; /* as in Sizing */
    Terms indexed;
} Passage;

#endif
