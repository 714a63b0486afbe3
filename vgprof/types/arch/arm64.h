/* AArch64 with its standard calling convention, decoded by Capstone. */
#ifndef VGPROF_TYPES_ARCH_ARM64_H
#define VGPROF_TYPES_ARCH_ARM64_H

#include "types/arch/arch.h"

extern const Architecture ARM64;

#endif
