/* Where the values of a block come from. The answers are the same whether or not VEX has optimised
 * the block, so that both code generators get the same instrumentation. */
#ifndef VGPROF_TOOL_INSTRUMENT_PROVENANCE_H
#define VGPROF_TOOL_INSTRUMENT_PROVENANCE_H

#include "tool/instrument/ir.h"

void provenance_begin(const IRSB *block);

/* Must see each of the block's statements in turn. */
void provenance_note(const IRStmt *statement);

/* The constant that an expression is a copy of, or NULL. */
const IRConst *provenance_constant(const IRExpr *expression);

typedef enum { FROM_ELSEWHERE, FROM_SP, FROM_FP } Provenance;

/* Whether it is the stack pointer changed in any way, or the frame pointer changed by constants. */
Provenance provenance_of(const IRExpr *expression);

#endif
