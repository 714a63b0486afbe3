/* Turns a block of VEX's IR, flat or not, into values.
 *
 * The IR cannot say that a condition nearly always holds. So a choice whose condition is negated
 * twice is taken to say that, and becomes a branch. It computes the same either way. */
#ifndef VGPROF_TOOL_CODEGEN_LOWER_H
#define VGPROF_TOOL_CODEGEN_LOWER_H

#include <pub_tool_basics.h>

#include <libvex_ir.h>

#include "tool/codegen/value.h"

/* Fills `values`, and tells whether the generator handles all that the block has. The address
 * after its last instruction goes to `end`. */
Bool lower_block(const IRSB *block, Addr *end);

#endif
