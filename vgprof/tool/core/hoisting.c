#include "tool/core/hoisting.h"

#include <libvex.h>

static IRSB *out;
static IRExpr *loaded_address; /* the latest in this instruction, or NULL */
static Bool is_declined;

static IRExpr *to_atom(IRExpr *expression)
{
    if (isIRAtom(expression))
        return expression;
    const IRTemp temporary = newIRTemp(out->tyenv, typeOfIRExpr(out->tyenv, expression));
    addStmtToIRSB(out, IRStmt_WrTmp(temporary, expression));
    return IRExpr_RdTmp(temporary);
}

static IRExpr *hoist_loads(IRExpr *tree);

static IRExpr *with_plain_address(const IRExpr *load)
{
    loaded_address = to_atom(hoist_loads(load->Iex.Load.addr));
    return IRExpr_Load(load->Iex.Load.end, load->Iex.Load.ty, loaded_address);
}

static void decline_loads_in(IRExpr *const *trees)
{
    for (; *trees; trees++)
        if (hoist_loads(*trees) != *trees)
            is_declined = True;
}

/* Trees may share parts, so one that changes is copied. */
static IRExpr *hoist_loads(IRExpr *tree)
{
    switch (tree->tag) {
    case Iex_Const:
    case Iex_RdTmp:
    case Iex_Get:
        break;
    case Iex_Load:
        return to_atom(with_plain_address(tree));
    case Iex_Unop: {
        IRExpr *const operand = hoist_loads(tree->Iex.Unop.arg);
        return operand == tree->Iex.Unop.arg ? tree : IRExpr_Unop(tree->Iex.Unop.op, operand);
    }
    case Iex_Binop: {
        IRExpr *const left = hoist_loads(tree->Iex.Binop.arg1);
        IRExpr *const right = hoist_loads(tree->Iex.Binop.arg2);
        const Bool is_same = left == tree->Iex.Binop.arg1 && right == tree->Iex.Binop.arg2;
        return is_same ? tree : IRExpr_Binop(tree->Iex.Binop.op, left, right);
    }
    case Iex_ITE:
        decline_loads_in(
            (IRExpr *[]){tree->Iex.ITE.cond, tree->Iex.ITE.iftrue, tree->Iex.ITE.iffalse, NULL});
        break;
    case Iex_CCall:
        decline_loads_in(tree->Iex.CCall.args);
        break;
    default:
        is_declined = True;
    }
    return tree;
}

static IRStmt *expose(IRStmt *statement)
{
    switch (statement->tag) {
    case Ist_IMark:
        loaded_address = NULL;
        return statement;
    case Ist_NoOp:
    case Ist_AbiHint:
        return statement;
    case Ist_WrTmp: {
        IRExpr *const tree = statement->Ist.WrTmp.data;
        IRExpr *const value = tree->tag == Iex_Load ? with_plain_address(tree) : hoist_loads(tree);
        return value == tree ? statement : IRStmt_WrTmp(statement->Ist.WrTmp.tmp, value);
    }
    case Ist_Put: {
        IRExpr *const value = hoist_loads(statement->Ist.Put.data);
        return value == statement->Ist.Put.data ? statement
                                                : IRStmt_Put(statement->Ist.Put.offset, value);
    }
    case Ist_Store: {
        IRExpr *const address = to_atom(hoist_loads(statement->Ist.Store.addr));
        IRExpr *const value = hoist_loads(statement->Ist.Store.data);
        is_declined |= loaded_address && !eqIRAtom(loaded_address, address);
        return IRStmt_Store(statement->Ist.Store.end, address, value);
    }
    case Ist_Exit:
        return IRStmt_Exit(to_atom(hoist_loads(statement->Ist.Exit.guard)), statement->Ist.Exit.jk,
                           statement->Ist.Exit.dst, statement->Ist.Exit.offsIP);
    default:
        is_declined = True;
        return statement;
    }
}

IRSB *hoisting_expose_accesses(IRSB *block)
{
    const Int size = 2 * block->stmts_used + 1;
    out = LibVEX_Alloc(sizeof *out);
    *out = *block;
    out->stmts = LibVEX_Alloc(size * sizeof(IRStmt *));
    out->stmts_size = size;
    out->stmts_used = 0;
    loaded_address = NULL;
    is_declined = False;
    for (Int i = 0; i < block->stmts_used && !is_declined; i++)
        addStmtToIRSB(out, expose(block->stmts[i]));
    out->next = hoist_loads(block->next);
    return is_declined ? NULL : out;
}
