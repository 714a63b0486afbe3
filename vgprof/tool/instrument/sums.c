#include "tool/instrument/sums.h"

static Sum *sums; /* by temporary */

Sum sums_of(const IRExpr *atom)
{
    return atom->tag == Iex_RdTmp ? sums[atom->Iex.RdTmp.tmp]
                                  : (Sum){IRTemp_INVALID, atom->Iex.Const.con->Ico.U64};
}

static void define(IRTemp temporary, const IRExpr *value)
{
    if (isIRAtom(value)) {
        sums[temporary] = sums_of(value);
    } else if (value->tag == Iex_Binop && value->Iex.Binop.op == Iop_Add64) {
        const Sum left = sums_of(value->Iex.Binop.arg1);
        const Sum right = sums_of(value->Iex.Binop.arg2);
        if (right.base == IRTemp_INVALID)
            sums[temporary] = (Sum){left.base, left.offset + right.offset};
    }
}

void sums_begin_block(const IRSB *block)
{
    sums = LibVEX_Alloc((block->tyenv->types_used + 1) * sizeof *sums);
    for (Int temporary = 0; temporary < block->tyenv->types_used; temporary++)
        sums[temporary] = (Sum){temporary, 0};
    for (Int i = 0; i < block->stmts_used; i++) {
        const IRStmt *const statement = block->stmts[i];
        if (statement->tag == Ist_WrTmp && block->tyenv->types[statement->Ist.WrTmp.tmp] == Ity_I64)
            define(statement->Ist.WrTmp.tmp, statement->Ist.WrTmp.data);
    }
}
