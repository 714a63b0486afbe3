/* Gathers the clues along a stack, for as long as each function passes the block on to its caller.
 * Wrappers of malloc are in many stacks, so each call is looked into once. */
#ifndef VGPROF_TYPES_CALLERS_H
#define VGPROF_TYPES_CALLERS_H

#include "types/flow.h"

typedef struct Callers Callers;

/* `knowledge` must outlive the result. */
Callers *callers_new(const Knowledge *knowledge);
void callers_free(Callers *callers);

void callers_gather(Callers *callers, Trail *trail, Clues *clues);

#endif
