/* VEX's operations on floats and vectors. A 256-bit vector is a pair of 128-bit ones, as it is in
 * VEX's own back end, so the host's upper halves stay clean for the C code that is called. */
#ifndef VGPROF_TOOL_CODEGEN_LOWER_VECTOR_H
#define VGPROF_TOOL_CODEGEN_LOWER_VECTOR_H

#include <pub_tool_basics.h>

#include <libvex_ir.h>

#include "tool/codegen/value.h"

/* `operands` are all that the operation has, and may be pairs. NULL if it is not handled. */
Value *lower_vector(IROp operation, Value *const *operands, UInt count);

#endif
