/* VEX does not compute the condition flags. An instruction that sets them leaves a *thunk* in four
 * words: the kind of operation, and up to three operands. */
#ifndef VGPROF_TOOL_ARCH_AMD64_THUNK_H
#define VGPROF_TOOL_ARCH_AMD64_THUNK_H

#include "tool/arch/arch.h"

/* VEX's kinds: 0 for flags that stand in the first operand, and then each family for 1, 2, 4 and 8
 * bytes, or from THUNK_ANDN on for 4 and 8. Those past the last are left to VEX's functions. */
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
    THUNK_ANDN,
    THUNK_BLSI,
    THUNK_BLSMSK,
    THUNK_BLSR, /* and bzhi */
    THUNK_OTHER,
} ThunkFamily;

enum { THUNK_FIRST_WIDE_KIND = 4 * THUNK_SMUL + 1 };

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
    if (kind < THUNK_FIRST_WIDE_KIND)
        return (kind + 3) / 4;
    const ULong family = THUNK_ANDN + (kind - THUNK_FIRST_WIDE_KIND) / 2;
    return family < THUNK_OTHER ? family : THUNK_OTHER;
}

static inline UInt thunk_size_of(ULong kind)
{
    return kind < THUNK_FIRST_WIDE_KIND ? 1U << (kind + 3) % 4 : 8U >> kind % 2;
}

/* Whether VEX's functions may read the register at `offset`, given a thunk of that family. */
Bool thunk_uses(ThunkFamily family, Int offset);

/* Whether this VEX numbers the kinds as above, which it does not publish. */
Bool thunk_kinds_are_known(void);

#endif
