/* Where generated code keeps the program's registers and the tool's variables.
 *
 * Both are *words*, each with a home in memory. A *pinned* word lives in the same host register in
 * every block, and its home is up to date only while C code runs. %rbp points into the program's
 * registers, and four host registers are left for computing. */
#ifndef VGPROF_TOOL_CODEGEN_STATE_H
#define VGPROF_TOOL_CODEGEN_STATE_H

#include "tool/arch/arch.h"
#include "tool/codegen/x86.h"

#define WORD_OF(field) ((Int)(offsetof(Registers, guest_##field) / sizeof(ULong)))

enum {
    NO_WORD = 0,
    WORD_IP = WORD_OF(RIP),
    /* A vector takes two words, and goes by the first. */
    FIRST_VECTOR_WORD = WORD_OF(YMM0),
    VECTOR_WORDS_END = WORD_OF(FTOP),
    FIRST_VARIABLE = sizeof(Registers) / sizeof(ULong),
    VARIABLE_LIMIT = 10,
    FIRST_SPILL = FIRST_VARIABLE + VARIABLE_LIMIT,
    SPILL_COUNT = 256,
    WORD_COUNT = FIRST_SPILL + SPILL_COUNT,

    /* So that a byte's displacement reaches all the integer registers and the flags. */
    STATE_BIAS = 128,
    SCRATCH_REGISTERS = 1 << RAX | 1 << RCX | 1 << RDX | 1 << R11,
};

typedef struct {
    Operand home;
    Char pin; /* or NO_REGISTER */
    /* Only a fault or a called function can see it, so it need not be stored before an exit. */
    Bool is_for_faults;
} WordPlace;

extern WordPlace state_words[WORD_COUNT];

/* The word that each host register is pinned to, or NO_WORD. */
extern Short state_pinned_words[XMM0];

static inline Operand state_place_of(Int word)
{
    const WordPlace *const place = &state_words[word];
    return place->pin == NO_REGISTER ? place->home : x86_register(place->pin);
}

extern UInt state_variable_count;

/* The pinned variable that every block increases. */
extern Int state_progress_word;

/* Variables come first, since the program's registers get the pins that are left. */
Int state_add_variable(void *address, Bool is_pinned, Bool is_for_faults);
void state_init(void);

/* NO_WORD if no variable is there. */
Int state_variable_at(Addr address);

ULong *state_address_of(Int word, Registers *registers);

#endif
