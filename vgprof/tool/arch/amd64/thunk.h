/* VEX does not compute the condition flags. An instruction that sets them leaves a *thunk* in four
 * words: the kind of operation, and up to three operands. */
#ifndef VGPROF_TOOL_ARCH_AMD64_THUNK_H
#define VGPROF_TOOL_ARCH_AMD64_THUNK_H

#include "tool/arch/arch.h"

/* VEX's kinds: 0 for flags that stand in the first operand, and then each family for 1, 2, 4 and 8
 * bytes. Those past the last are left to VEX's functions. */
typedef enum {
    THUNK_COPY,
    THUNK_ADD,
    THUNK_SUB,
    THUNK_ADC,
    THUNK_SBB,
    THUNK_LOGIC,
    THUNK_INC,
    THUNK_DEC,
    THUNK_SHL,
    THUNK_SHR,
    THUNK_ROL,
    THUNK_ROR,
    THUNK_UMUL,
    THUNK_SMUL,
    THUNK_OTHER,
} ThunkFamily;

enum {
    FLAG_CARRY = 0x1,
    FLAG_PARITY = 0x4,
    FLAG_ADJUST = 0x10,
    FLAG_ZERO = 0x40,
    FLAG_SIGN = 0x80,
    FLAG_OVERFLOW = 0x800,
    ALL_FLAGS = 0x8D5,
};

static inline ThunkFamily thunk_family_of(ULong kind)
{
    return kind < 4 * THUNK_SMUL + 1 ? (kind + 3) / 4 : THUNK_OTHER;
}

static inline UInt thunk_size_of(ULong kind)
{
    return 1U << (kind + 3) % 4;
}

/* Whether VEX's functions may read the register at `offset`, given a thunk of that family. */
Bool thunk_uses(ThunkFamily family, Int offset);

/* Whether this VEX numbers the kinds as above, which it does not publish. */
Bool thunk_kinds_are_known(void);

#endif
