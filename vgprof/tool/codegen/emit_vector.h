/* The instructions for operations on floats and vectors. */
#ifndef VGPROF_TOOL_CODEGEN_EMIT_VECTOR_H
#define VGPROF_TOOL_CODEGEN_EMIT_VECTOR_H

#include "tool/codegen/compute.h"

void emit_vector_init(void);

/* Moves a lane of a vector register to an integer register or to memory. */
void emit_extract(Operand target, Int vector, UInt size, UInt lane);

#endif
