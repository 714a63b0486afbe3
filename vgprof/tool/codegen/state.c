#include "tool/codegen/state.h"

#include <pub_tool_libcassert.h>

#include <libvex.h>

enum { SPILL_SIZE = 16, SHADOW_STATES = 2 };

_Static_assert(SPILL_COUNT *SPILL_SIZE <= LibVEX_N_SPILL_BYTES, "VEX's spill area has room");

WordPlace state_words[WORD_COUNT];
Short state_pinned_words[XMM0];
UInt state_variable_count;
Int state_progress_word;

/* The first need no prefix, and the last makes the longest addresses. */
static const Char pins[] = {RBX, RSI, RDI, R8, R9, R10, R14, R15, R13, R12};
/* In the order of how much compiled code writes them, since stores are what the processor runs out
 * of. Nearly every block leaves new flags. */
static const Short busiest_words[] = {
    WORD_OF(RAX), WORD_OF(RSP), WORD_OF(CC_DEP1), WORD_OF(CC_OP), WORD_OF(RDX),
    WORD_OF(RDI), WORD_OF(RSI), WORD_OF(CC_DEP2), WORD_OF(RCX),   WORD_OF(RBX)};
static UInt pins_left = sizeof pins;

static void pin(Int word, Int reg)
{
    state_words[word].pin = (Char)reg;
    state_pinned_words[reg] = (Short)word;
}

Int state_add_variable(void *address, Bool is_pinned, Bool is_for_faults)
{
    tl_assert(state_variable_count < VARIABLE_LIMIT && x86_fits_32_bits((Word)address));
    const Int word = FIRST_VARIABLE + (Int)state_variable_count++;
    state_words[word] = (WordPlace){x86_absolute(address), NO_REGISTER, is_for_faults};
    if (is_pinned)
        pin(word, pins[--pins_left]);
    return word;
}

static WordPlace at_offset(SizeT offset)
{
    return (WordPlace){x86_memory(RBP, (Int)offset - STATE_BIAS), NO_REGISTER, False};
}

void state_init(void)
{
    for (Int word = 0; word < FIRST_VARIABLE; word++)
        state_words[word] = at_offset(word * sizeof(ULong));
    for (Int i = 0; i < SPILL_COUNT; i++)
        state_words[FIRST_SPILL + i] =
            at_offset((1 + SHADOW_STATES) * sizeof(Registers) + i * SPILL_SIZE);
    state_words[WORD_IP].is_for_faults = True;
    for (UInt i = 0; i < pins_left; i++)
        pin(busiest_words[i], pins[i]);
}

Int state_variable_at(Addr address)
{
    for (Int word = FIRST_VARIABLE; word < FIRST_VARIABLE + (Int)state_variable_count; word++)
        if ((Addr)state_words[word].home.displacement == address)
            return word;
    return NO_WORD;
}

ULong *state_address_of(Int word, Registers *registers)
{
    return word < FIRST_VARIABLE ? (ULong *)registers + word
                                 : (ULong *)(Addr)state_words[word].home.displacement;
}
