/* The clues that constructors leave as they run on the block. */
#ifndef VGPROF_TYPES_CONSTRUCTORS_H
#define VGPROF_TYPES_CONSTRUCTORS_H

#include "types/pursuit.h"

/* Where the DWARF does not say what an inlined constructor's `this` is, writing to the block shows
 * it. Returns whether the instruction is in any constructor that began after the allocation. */
bool constructors_note_inlined(Pursuit *pursuit, uint64_t address);

/* The constant `address` is stored at `place` in the block, and may be a vtable's. */
void constructors_note_vtable(Pursuit *pursuit, Held place, uint64_t address);

/* A function without DWARF is called on `object`, and may be a constructor. */
void constructors_note_foreign(Pursuit *pursuit, const char *symbol, Held object);

#endif
