#include "config.h"

#include <elf.h>

#include "types/arch/amd64.h"
#include "types/arch/arm64.h"

const Architecture *architecture_of(unsigned machine)
{
    static const Architecture UNKNOWN = {0};
    switch (machine) {
    case EM_X86_64:
        return &AMD64;
    case EM_AARCH64:
        return &ARM64;
    default:
        return &UNKNOWN;
    }
}
