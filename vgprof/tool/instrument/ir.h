/* Shorthand for building flat IR. */
#ifndef VGPROF_TOOL_IR_H
#define VGPROF_TOOL_IR_H

#include <pub_tool_basics.h>
#include <pub_tool_tooliface.h>

#include "tool/arch/amd64.h"

/* Computes a value here, and returns an atom for it. */
static inline IRExpr *ir_assign(IRSB *block, IRType type, IRExpr *value)
{
    const IRTemp temporary = newIRTemp(block->tyenv, type);
    addStmtToIRSB(block, IRStmt_WrTmp(temporary, value));
    return IRExpr_RdTmp(temporary);
}

static inline IRExpr *ir_compute(IRSB *block, IRExpr *value)
{
    return ir_assign(block, Ity_I64, value);
}

static inline IRExpr *ir_load(IRSB *block, IRType type, IRExpr *address)
{
    return ir_assign(block, type, IRExpr_Load(Iend_LE, type, address));
}

static inline IRExpr *ir_register(IRSB *block, Int offset)
{
    return ir_compute(block, IRExpr_Get(offset, Ity_I64));
}

/* Calls a function of the collector, and returns the call for a guard to be set. An argument may be
 * IRExpr_GSPTR(), for the registers; they are all up to date only at a block's start and exits. */
#define IR_CALL(block, function, arguments) ir_call(block, #function, function, arguments)

static inline IRDirty *ir_call(IRSB *block, const HChar *name, void *function, IRExpr **arguments)
{
    IRDirty *const call = unsafeIRDirty_0_N(0, name, function, arguments);
    for (IRExpr **argument = arguments; *argument; argument++)
        if ((*argument)->tag == Iex_GSPTR) {
            call->nFxState = 1;
            call->fxState[0] = (typeof(call->fxState[0])){Ifx_Read, 0, sizeof(Registers), 0, 0};
        }
    addStmtToIRSB(block, IRStmt_Dirty(call));
    return call;
}

#endif
