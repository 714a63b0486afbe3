#include "config.h"

#include "symbols/arch/relocations.h"

#include <elf.h>

bool relocation_is_relative(unsigned machine, unsigned type)
{
    return (machine == EM_X86_64 && type == R_X86_64_RELATIVE) ||
           (machine == EM_AARCH64 && type == R_AARCH64_RELATIVE);
}
