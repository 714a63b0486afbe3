#include "tool/arch/illegal_instruction.h"

#include "tool/core/memory.h"

enum { ADDRESS_SIZE_PREFIX = 0x67, ESCAPE = 0x0F, UD0 = 0xFF, UD1 = 0xB9, UD2 = 0x0B };

const HChar *arch_advise_on_illegal_instruction(Addr address)
{
    UChar bytes[3] = {0};
    core_copy_text((HChar *)bytes, address, sizeof bytes);
    const UChar *const code = bytes + (bytes[0] == ADDRESS_SIZE_PREFIX);
    if (code[0] == ESCAPE && (code[1] == UD0 || code[1] == UD1 || code[1] == UD2))
        return NULL;
    return "It lacks AVX-512 and other recent extensions: build without -march=native, or with "
           "-march=x86-64-v3.";
}
