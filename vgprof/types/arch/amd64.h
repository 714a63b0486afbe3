/* x86-64 with the System V calling convention, decoded by Zydis. */
#ifndef VGPROF_TYPES_ARCH_AMD64_H
#define VGPROF_TYPES_ARCH_AMD64_H

#include "types/arch/arch.h"

extern const Architecture AMD64;

#endif
