/* The string instructions with a `rep` prefix.
 *
 * VEX runs one element each time through the block. A copy or a fill is done here a page at a time
 * instead, by the same instruction of the host, so overlapping ranges come out as they must. A run
 * stays within one page of each range. It can therefore fault only at its first element, before it
 * has changed anything, and the handler sees what it would have seen natively. */
#include "tool/arch/arch.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_machine.h>
#include <pub_tool_vki.h>

enum {
    PREFIX_REPNE = 0xF2,
    PREFIX_REP = 0xF3,
    PREFIX_16_BITS = 0x66,
    PREFIX_SHORT_ADDRESS = 0x67,
    PREFIX_FS = 0x64,
    PREFIX_GS = 0x65,
    REX_W = 0x48,
    /* Each is for bytes, and the next opcode for wider elements. */
    MOVS = 0xA4,
    CMPS = 0xA6,
    STOS = 0xAA,
    LODS = 0xAC,
    SCAS = 0xAE,
};

static const ULong UPWARDS = 1;

/* Otherwise its string instructions would run backwards after a fault between `std` and `cld`. */
void arch_begin_signal_handler(ThreadId id)
{
    VG_(set_shadow_regs_area)
    (id, 0, offsetof(Registers, guest_DFLAG), sizeof UPWARDS, (const UChar *)&UPWARDS);
}

static UWord elements_in_page(const Registers *registers, Addr address, UWord element_size)
{
    const Bool goes_upwards = registers->guest_DFLAG == UPWARDS;
    const UWord room = (VKI_PAGE_SIZE - address % VKI_PAGE_SIZE) / element_size;
    return goes_upwards ? VG_MIN(registers->guest_RCX, room) : 0;
}

#define REPEAT(instruction, element_size, ...)                                                     \
    switch (element_size) {                                                                        \
    case 1:                                                                                        \
        __asm__ volatile("rep " instruction "b" : __VA_ARGS__ : "memory");                         \
        break;                                                                                     \
    case 2:                                                                                        \
        __asm__ volatile("rep " instruction "w" : __VA_ARGS__ : "memory");                         \
        break;                                                                                     \
    case 4:                                                                                        \
        __asm__ volatile("rep " instruction "l" : __VA_ARGS__ : "memory");                         \
        break;                                                                                     \
    default:                                                                                       \
        __asm__ volatile("rep " instruction "q" : __VA_ARGS__ : "memory");                         \
    }

static UWord fill(Registers *registers, UWord element_size)
{
    Addr target = registers->guest_RDI;
    const UWord count = elements_in_page(registers, target, element_size);
    UWord left = count;
    REPEAT("stos", element_size, "+D"(target), "+c"(left) : "a"(registers->guest_RAX))
    registers->guest_RDI = target;
    registers->guest_RCX -= count;
    return count;
}

static UWord copy(Registers *registers, UWord element_size)
{
    Addr source = registers->guest_RSI;
    Addr target = registers->guest_RDI;
    const UWord count = VG_MIN(elements_in_page(registers, source, element_size),
                               elements_in_page(registers, target, element_size));
    UWord left = count;
    REPEAT("movs", element_size, "+S"(source), "+D"(target), "+c"(left) :)
    registers->guest_RSI = source;
    registers->guest_RDI = target;
    registers->guest_RCX -= count;
    return count;
}

static Bool is_prefix(UChar byte)
{
    const Bool is_old_segment = (byte & 0xE7) == 0x26;
    return byte == PREFIX_REP || byte == PREFIX_REPNE || (byte & 0xFC) == PREFIX_FS ||
           (byte & 0xF0) == 0x40 || is_old_segment;
}

Repetition arch_repetition_at(Addr address, UInt length)
{
    const UChar *const code = (const UChar *)address;
    const UChar last = code[length - 1];
    const UChar opcode = last & ~1;
    if (opcode != MOVS && opcode != CMPS && opcode != STOS && opcode != LODS && opcode != SCAS)
        return (Repetition){0};
    Bool repeats = False;
    Bool is_plain = True;
    UInt wide_size = 4;
    for (const UChar *byte = code; byte < code + length - 1; byte++) {
        if (!is_prefix(*byte))
            return (Repetition){0};
        repeats |= *byte == PREFIX_REP || *byte == PREFIX_REPNE;
        is_plain &= *byte != PREFIX_SHORT_ADDRESS && *byte != PREFIX_FS && *byte != PREFIX_GS;
        if ((*byte & 0xF8) == REX_W)
            wide_size = 8;
        else if (*byte == PREFIX_16_BITS && wide_size == 4)
            wide_size = 2;
    }
    Repetition repetition = {last & 1 ? wide_size : 1, offsetof(Registers, guest_RCX), NULL};
    if (is_plain)
        repetition.run_in_bulk = opcode == MOVS ? copy : opcode == STOS ? fill : NULL;
    return repeats ? repetition : (Repetition){0};
}
