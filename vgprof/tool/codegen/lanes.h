/* Makes vector values, and moves integers and floats in and out of their lanes.
 *
 * A float is the lowest lane of a vector, with anything in the others. VEX spells most shuffles as
 * lanes that are taken out as integers and put together again; here they become one instruction. */
#ifndef VGPROF_TOOL_CODEGEN_LANES_H
#define VGPROF_TOOL_CODEGEN_LANES_H

#include "tool/codegen/value.h"

#define WITH(byte) (VECTOR_HAS_BYTE | (Long)(byte) << VECTOR_BYTE_SHIFT)

void lanes_clear(void);

/* See VectorForm. `memory_size` is for b. */
Value *lanes_operation(Long form, UInt memory_size, Value *a, Value *b);

/* Each bit of `mask` stands for a byte of all ones. */
Value *lanes_constant(UShort mask);

/* The integer's low `size` bytes, with zeros above. `size` is 4 or 8. */
Value *lanes_from_integer(Value *integer, UInt size);

/* The operands may be pairs. */
Value *lanes_from_halves(Value *high, Value *low);

/* A lane is counted in units of `size`. lanes_get may return a pair. */
Value *lanes_get(Value *vector, UInt size, UInt lane);
Value *lanes_set(Value *vector, UInt size, UInt lane, Value *integer);
Value *lanes_get_float(Value *vector, UInt size, UInt lane);
Value *lanes_set_float(Value *vector, UInt size, UInt lane, Value *number);

#endif
