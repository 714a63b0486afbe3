/* What ELF leaves to each processor in a relocation. */
#ifndef VGPROF_SYMBOLS_ARCH_RELOCATIONS_H
#define VGPROF_SYMBOLS_ARCH_RELOCATIONS_H

#include <stdbool.h>

/* Whether a relocation of this type, in a file with this e_machine, gives an address in the file
 * itself by its addend alone. */
bool relocation_is_relative(unsigned machine, unsigned type);

#endif
