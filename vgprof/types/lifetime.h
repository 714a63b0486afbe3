/* Whether a variable's life has begun at an instruction.
 *
 * The DWARF puts a variable in its stack slot for the whole of its scope. Before the declaration
 * the compiler lends that slot to temporaries, which the DWARF does not describe, and to the
 * variables of inner blocks and inlined calls. What they store there is not the variable's. */
#ifndef VGPROF_TYPES_LIFETIME_H
#define VGPROF_TYPES_LIFETIME_H

#include "types/pursuit.h"

/* `home` is on the stack, and of a variable of `scope`, which encloses the pursuit's current
 * instruction at `address`. */
bool lifetime_has_begun(const Pursuit *pursuit, const Scope *scope, const Home *home,
                        uint64_t address);

/* The same for an instruction that stores to the variable's slot, which takes more work. */
bool lifetime_has_store(const Pursuit *pursuit, const Scope *scope, const Home *home,
                        uint64_t address);

#endif
