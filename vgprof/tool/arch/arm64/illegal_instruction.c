#include "tool/arch/illegal_instruction.h"

#include "tool/arch/arm64/instruction.h"

static const Encoding UDF = {0x00000000, 0xFFFF0000};

const HChar *arch_advise_on_illegal_instruction(Addr address)
{
    if (instruction_is(address, UDF))
        return NULL;
    return "It lacks SVE and other recent extensions: build without -mcpu=native and "
           "-march=native, or with -march=armv8-a.";
}
