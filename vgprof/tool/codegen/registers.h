/* Keeps track of where each value is while code is emitted, and hands out registers.
 *
 * A value that has been computed and has uses left is in a register, or in a word that is its
 * *home*, or both. Before either is overwritten, the value is moved if that was its last place.
 * Registers that hold the operands of the instruction being put together are *locked*.
 *
 * All the code that this module emits is moves, which leave the host's flags alone. */
#ifndef VGPROF_TOOL_CODEGEN_REGISTERS_H
#define VGPROF_TOOL_CODEGEN_REGISTERS_H

#include "tool/codegen/value.h"

void registers_clear(void);

/* Says that an OP_INITIAL is in its word. */
void registers_place_initial(Value *value);

static inline Bool registers_is_placed(const Value *value)
{
    return value->reg != NO_REGISTER || value->home != NO_WORD;
}

/* Where a placed value is. It takes none of its uses, and locks nothing. */
Operand registers_locate(const Value *value);

/* Takes one use of a value that is placed or constant, and locks its register. The first may give
 * memory. */
Operand registers_use(Value *value);
Int registers_use_register(Value *value);

/* Takes a use, without needing the value. */
void registers_release(Value *value);

/* The scratch registers whose values have uses left, as bits. */
UInt registers_scratch_in_use(void);

/* A locked scratch register that holds nothing. */
Int registers_take(Bool is_vector);

/* Whether the register is a scratch one whose value has no uses left. */
Bool registers_is_spent(Int reg);

/* A register for a result: `target` unless that is NO_REGISTER. It may be one that an operand had,
 * so a single instruction must read those and write it. */
Int registers_take_result(Int target, Bool is_vector);

/* Moves its value away if that is still needed, and locks it. */
void registers_vacate(Int reg);
void registers_vacate_vectors(void);
void registers_lock(Int reg);
void registers_unlock_all(void);

/* The register holds the value now. */
void registers_assign(Value *value, Int reg);

/* Must come before a word is changed, and the second after a value was stored in it. */
void registers_vacate_word(Int word);
void registers_note_stored(Value *value, Int word);

#endif
