#include "tool/arch/amd64/thunk.h"

static ULong flags_by_vex(ULong kind, ULong first, ULong second)
{
    const Registers registers = {
        .guest_CC_OP = kind, .guest_CC_DEP1 = first, .guest_CC_DEP2 = second, .guest_DFLAG = 1};
    return LibVEX_GuestAMD64_get_rflags(&registers) & ALL_FLAGS;
}

/* The first kind is tried, and the last of each sort. */
static Bool try_kinds(void)
{
    return flags_by_vex(4 * THUNK_ADD - 3, 0xFF, 1) ==
               (FLAG_CARRY | FLAG_PARITY | FLAG_ADJUST | FLAG_ZERO) &&
           flags_by_vex(4 * THUNK_SMUL, 1UL << 62, 2) ==
               (FLAG_CARRY | FLAG_PARITY | FLAG_SIGN | FLAG_OVERFLOW) &&
           flags_by_vex(THUNK_FIRST_WIDE_KIND + 2 * (THUNK_BLSR - THUNK_ANDN), 0, 0) ==
               (FLAG_CARRY | FLAG_ZERO);
}

Bool thunk_kinds_are_known(void)
{
    static Bool are_known;
    return are_known = are_known || try_kinds();
}

Bool thunk_uses(ThunkFamily family, Int offset)
{
    enum {
        WITHOUT_SECOND = 1 << THUNK_COPY | 1 << THUNK_LOGIC | 1 << THUNK_INC | 1 << THUNK_DEC |
                         1 << THUNK_ROL | 1 << THUNK_ROR,
        WITHOUT_EXTRA = 1 << THUNK_COPY | 1 << THUNK_ADD | 1 << THUNK_SUB | 1 << THUNK_LOGIC |
                        1 << THUNK_SHL | 1 << THUNK_SHR | 1 << THUNK_UMUL | 1 << THUNK_SMUL,
    };
    const UInt without = offset == offsetof(Registers, guest_CC_DEP2)   ? WITHOUT_SECOND
                         : offset == offsetof(Registers, guest_CC_NDEP) ? WITHOUT_EXTRA
                                                                        : 0;
    return !(without >> family & 1);
}

Bool arch_flags_ignore(ULong kind, Int offset)
{
    return !thunk_uses(thunk_family_of(kind), offset) && thunk_kinds_are_known();
}
