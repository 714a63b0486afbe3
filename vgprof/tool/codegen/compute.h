/* Emits the code for pure values and loads.
 *
 * Each instruction is made in two steps. First its operands are *prepared*, which may emit any
 * code and use any scratch register. Then they are *fetched*, which only locks and moves. So no
 * register stays locked across another computation, and four scratch registers always suffice.
 *
 * A `target` is a pinned register that the result may go to. It is written only after every load
 * among the operands has been done, so a fault never finds it half changed. */
#ifndef VGPROF_TOOL_CODEGEN_COMPUTE_H
#define VGPROF_TOOL_CODEGEN_COMPUTE_H

#include "tool/codegen/registers.h"

/* The epoch of the effect that is being emitted; see liveness.h. */
extern UInt compute_epoch;

/* Gives the value a place, unless it has one or is a constant. It may be NULL. */
void compute(Value *value);
void compute_into(Value *value, Int target);

/* For an operand of `size` bytes that may be in memory: a sunk load is then left to the instruction
 * that uses it. */
void compute_prepare(Value *value, UInt size);
Operand compute_fetch(Value *value);

/* If `offset` is what the register holds plus a constant, this takes a use of it and emits nothing.
 * Accesses and sums that need it later add the constant themselves, by the second function. */
Bool compute_defer(Value *offset, Int reg);
void compute_fold_offset(Value *sum);

void compute_prepare_address(Value *access);
Operand compute_fetch_address(Value *access);

/* Whether it is a constant that an instruction of that size can hold. */
static inline Bool compute_is_immediate(const Value *value, UInt size)
{
    return value_is_constant(value) && (size < 8 || x86_fits_32_bits(value->number));
}

static inline Int compute_immediate(const Value *value, UInt size)
{
    return (Int)value_signed(value->number, size);
}

/* Sets the host's flags as a condition or an OP_FLOAT_FLAGS asks. */
void compute_compare(Value *value);

/* Takes a use of a value that is 0 or 1, and leaves the host's flags such that the returned
 * condition says which. */
Condition compute_condition(Value *value);

/* Emits one kind of operation, and returns the register with the result. */
typedef Int Computation(Value *value, Int target);
void compute_register_operation(Op op, Computation *computation);

#endif
