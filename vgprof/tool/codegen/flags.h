/* The program's condition flags.
 *
 * VEX keeps them as a thunk, which arch/amd64/thunk.h describes, and passes that to a function to
 * read them. Where the thunk's kind is known, that call becomes a comparison here. Elsewhere it
 * becomes OP_FLAGS, which does the operation again and takes the host's flags.
 *
 * The thunk stays as VEX defines it, since signal handlers and VEX's own translations read it. But
 * VEX's functions ignore the words that a kind does not use, and an operand's bits above the
 * operation's size, so neither is written.
 *
 * There is one exception, which spares many blocks a store. If an addition, subtraction or
 * comparison has a small constant, that is *packed* into the kind. The thunk is unpacked on each
 * way to the core, and before a fault is delivered. No function that generated code calls sees it
 * packed: a block that would pass the thunk to one is left to VEX. */
#ifndef VGPROF_TOOL_CODEGEN_FLAGS_H
#define VGPROF_TOOL_CODEGEN_FLAGS_H

#include "tool/arch/amd64/thunk.h"
#include "tool/codegen/value.h"

enum {
    WORD_THUNK_KIND = WORD_OF(CC_OP),
    WORD_THUNK_FIRST = WORD_OF(CC_DEP1),
    WORD_THUNK_SECOND = WORD_OF(CC_DEP2),
    WORD_THUNK_EXTRA = WORD_OF(CC_NDEP),
};

/* A packed kind has 32 bits: VEX's kind, this bit, and above it the constant with its sign. */
enum { FLAGS_PACKED = 0x80, FLAGS_CONSTANT_SHIFT = 8 };

static inline Bool flags_may_pack(ULong kind)
{
    return thunk_family_of(kind) == THUNK_ADD || thunk_family_of(kind) == THUNK_SUB;
}

/* Does nothing unless the thunk is packed. */
void flags_unpack(Registers *registers);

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
