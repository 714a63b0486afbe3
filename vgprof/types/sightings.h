/* What the source's variables and fields say of the values in the machine: which of them hold the
 * block, and what the other pointers lead to. */
#ifndef VGPROF_TYPES_SIGHTINGS_H
#define VGPROF_TYPES_SIGHTINGS_H

#include "types/pursuit.h"

/* Notes the variables that hold the block, and gives the types of others to their registers. */
void sightings_read_variables(Pursuit *pursuit);

/* A variable that is on the stack for all of its scope may find an earlier one's value there, so
 * only a store in that scope counts. */
void sightings_note_store(Pursuit *pursuit, uint64_t address, Held place, Held value);

/* What the pointer that the source keeps at `place` points to. */
Pointees sightings_pointees_at(Pursuit *pursuit, uint64_t address, Held place);

/* Whether the DWARF says where the scope's `this` is at `address`. */
bool sightings_know_this(Pursuit *pursuit, const Scope *scope, uint64_t address);

/* In "Node *node = malloc(...)" the declaration remains when the variable is optimized away. */
void sightings_note_lost_variable(Pursuit *pursuit, const TypesFrame *frame, Held received);

#endif
