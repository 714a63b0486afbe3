/* VEX's operations on integers. A 128-bit integer is a pair. So is a 64-bit one that was put
 * together from halves, which spares a division the work of taking it apart again. */
#ifndef VGPROF_TOOL_CODEGEN_LOWER_INTEGER_H
#define VGPROF_TOOL_CODEGEN_LOWER_INTEGER_H

#include <pub_tool_basics.h>

#include <libvex_ir.h>

#include "tool/codegen/value.h"

/* The integer that a pair stands for; any other value as it is. */
static inline Value *lower_whole(Value *value)
{
    return value->op == OP_PAIR && value->c ? value->c : value;
}

/* The operands may be pairs. These return NULL for an operation that is not theirs. */
Value *lower_integer_unary(IROp operation, Value *operand);
Value *lower_integer_binary(IROp operation, Value *first, Value *b);

#endif
