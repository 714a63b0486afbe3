/* The instructions for integer operations. */
#ifndef VGPROF_TOOL_CODEGEN_EMIT_INTEGER_H
#define VGPROF_TOOL_CODEGEN_EMIT_INTEGER_H

#include "tool/codegen/compute.h"

void emit_integer_init(void);

/* The effects that have their operands in particular registers. */
void emit_divide(Value *effect);
void emit_swap(Value *effect);

#endif
