/* The program's condition flags.
 *
 * VEX does not compute them. An instruction that sets them leaves a *thunk* in four words: the kind
 * of operation, and up to three operands. One that reads them passes the thunk to a function. Where
 * the kind is known, that call becomes a comparison here. Elsewhere it becomes OP_FLAGS, which does
 * the operation again and takes the host's flags.
 *
 * The thunk stays as VEX defines it, since signal handlers and VEX's own translations read it. But
 * VEX's functions ignore the words that a kind does not use, and an operand's bits above the
 * operation's size, so neither is stored. */
#ifndef VGPROF_TOOL_CODEGEN_FLAGS_H
#define VGPROF_TOOL_CODEGEN_FLAGS_H

#include "tool/codegen/value.h"

enum {
    WORD_THUNK_KIND = WORD_OF(CC_OP),
    WORD_THUNK_FIRST = WORD_OF(CC_DEP1),
    WORD_THUNK_SECOND = WORD_OF(CC_DEP2),
    WORD_THUNK_EXTRA = WORD_OF(CC_NDEP),
};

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

static inline ThunkFamily flags_family_of(ULong kind)
{
    return kind < 4 * THUNK_SMUL + 1 ? (kind + 3) / 4 : THUNK_OTHER;
}

static inline UInt flags_size_of(ULong kind)
{
    return 1U << (kind + 3) % 4;
}

static inline Bool flags_is_thunk(Int word)
{
    return word >= WORD_THUNK_KIND && word <= WORD_THUNK_EXTRA;
}

void flags_clear(void);

/* Takes the place of words_put for the thunk's words. */
void flags_put(Int word, Value *value);

/* An addition or subtraction, whose result a condition can test instead of doing it again. */
void flags_note_result(ThunkFamily family, UInt size, Value *a, Value *b, Value *result);

/* What VEX's function of that name would return, or NULL if it is not one for the flags. */
Value *flags_call(const HChar *name, Value *const *arguments);

#endif
