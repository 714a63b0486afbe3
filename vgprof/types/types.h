/* The C or C++ type of heap blocks, from the binary alone. A wrong type is worse than none.
 *
 * The code that receives a block is examined once for all stacks that have it. What it says is then
 * weighed against each set of blocks, so one call may yield several types. */
#ifndef VGPROF_TYPES_TYPES_H
#define VGPROF_TYPES_TYPES_H

#include "types/clues.h"
#include "types/sizes.h"
#include "types/stack.h"

/* It refers to the objects that it is shown, and must be freed before they are closed. */
typedef struct Typer Typer;

Typer *typer_new(void);
void typer_free(Typer *typer);

/* The result lives as long as the Typer. */
const Clues *typer_examine(Typer *typer, const TypesStack *stack);

/* Blocks of one stack that met the same end. */
typedef struct {
    TypesSizes sizes;
    /* What their first word pointed to at that end, if it may be a vtable; or else NULL. */
    SymbolsObject *vtable_object;
    uint64_t vtable;
    bool are_intact;  /* no destructor has run on them */
    TypesFrame freer; /* the caller of the function that freed them */
} TypesBlocks;

typedef struct {
    const char *name; /* NULL if they have no certain type */
    const char *evidence;
    const char *node;     /* the library's own class for a container's node; or NULL */
    uint64_t header_size; /* what wrappers have put before the data of that type */
} TypesAnswer;

/* The texts live as long as the process. */
TypesAnswer typer_decide(Typer *typer, const Clues *clues, const TypesBlocks *blocks);

#endif
