#include "tool/instrument/simplify.h"

#include "tool/arch/amd64.h"
#include "tool/instrument/ir.h"

enum { WORD_SIZE = sizeof(ULong), INTEGER_WORDS = AMD64_IP_OFFSET / WORD_SIZE + 1 };

Bool simplify_suits(const IRSB *block)
{
    for (Int i = 0; i < block->tyenv->types_used; i++)
        if (block->tyenv->types[i] > Ity_I128)
            return False;
    return True;
}

/* A bit for each word of the registers up to the program counter; none for the rest. */
static UInt word_at(Int offset)
{
    _Static_assert(INTEGER_WORDS <= 32, "the words fit a mask");
    return offset / WORD_SIZE < INTEGER_WORDS ? 1U << offset / WORD_SIZE : 0;
}

static UInt words_seen_by(const IRStmt *statement)
{
    const UInt seen_by_fault =
        word_at(AMD64_IP_OFFSET) | word_at(AMD64_SP_OFFSET) | word_at(AMD64_FP_OFFSET);
    switch (statement->tag) {
    case Ist_NoOp:
    case Ist_IMark:
    case Ist_Put:
        return 0;
    case Ist_Store:
        return seen_by_fault;
    case Ist_WrTmp: {
        const IRExpr *const value = statement->Ist.WrTmp.data;
        return value->tag == Iex_Get    ? word_at(value->Iex.Get.offset)
               : value->tag == Iex_Load ? seen_by_fault
                                        : 0;
    }
    default:
        return ~0U;
    }
}

void simplify_drop_overwritten(IRSB *block)
{
    UInt overwritten = word_at(AMD64_IP_OFFSET);
    for (Int i = block->stmts_used - 1; i >= 0; i--) {
        const IRStmt *const statement = block->stmts[i];
        overwritten &= ~words_seen_by(statement);
        if (statement->tag != Ist_Put)
            continue;
        const UInt word = word_at(statement->Ist.Put.offset);
        const Bool is_whole = typeOfIRExpr(block->tyenv, statement->Ist.Put.data) == Ity_I64;
        if (is_whole && (overwritten & word))
            block->stmts[i] = IRStmt_NoOp();
        else if (is_whole)
            overwritten |= word;
    }
}

static IRExpr *flatten_operands(IRSB *block, IRExpr *tree);

static IRExpr *to_atom(IRSB *block, IRExpr *tree)
{
    if (isIRAtom(tree))
        return tree;
    IRExpr *const flat = flatten_operands(block, tree);
    return ir_assign(block, typeOfIRExpr(block->tyenv, flat), flat);
}

static IRExpr *flatten_operands(IRSB *block, IRExpr *tree)
{
    if (tree->tag == Iex_Unop)
        return IRExpr_Unop(tree->Iex.Unop.op, to_atom(block, tree->Iex.Unop.arg));
    if (tree->tag != Iex_Binop)
        return tree;
    IRExpr *const left = to_atom(block, tree->Iex.Binop.arg1);
    return IRExpr_Binop(tree->Iex.Binop.op, left, to_atom(block, tree->Iex.Binop.arg2));
}

static Bool can_flatten(const IRExpr *tree)
{
    if (tree->tag == Iex_Binop)
        return can_flatten(tree->Iex.Binop.arg1) && can_flatten(tree->Iex.Binop.arg2);
    return tree->tag == Iex_Unop ? can_flatten(tree->Iex.Unop.arg) : isIRAtom(tree);
}

void simplify_specialize(IRSB *block, Specializer *specialize)
{
    IRStmt **const statements = block->stmts;
    const Int count = block->stmts_used;
    block->stmts = LibVEX_Alloc(block->stmts_size * sizeof *statements);
    block->stmts_used = 0;
    for (Int i = 0; i < count; i++) {
        IRStmt *const statement = statements[i];
        if (statement->tag == Ist_WrTmp && statement->Ist.WrTmp.data->tag == Iex_CCall) {
            const IRExpr *const call = statement->Ist.WrTmp.data;
            IRExpr *const plain =
                specialize(call->Iex.CCall.cee->name, call->Iex.CCall.args, statements, i);
            if (plain && can_flatten(plain))
                statement->Ist.WrTmp.data = flatten_operands(block, plain);
        }
        if (statement->tag != Ist_NoOp)
            addStmtToIRSB(block, statement);
    }
}
