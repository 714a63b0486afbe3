#include "tool/instrument/narrow_writes.h"

static Bool is_low_end_of_integer_register(Int offset)
{
    return offset >= (Int)offsetof(Registers, guest_RAX) &&
           offset <= (Int)offsetof(Registers, guest_R15) && offset % sizeof(ULong) == 0;
}

IRExpr *narrow_writes_widen(IRSB *block, Int offset, IRExpr *value)
{
    if (!is_low_end_of_integer_register(offset))
        return value;
    const IRType type = typeOfIRExpr(block->tyenv, value);
    if (type != Ity_I8 && type != Ity_I16)
        return value;
    IRExpr *const high_mask = mkIRExpr_HWord(~0UL << 8 * sizeofIRType(type));
    IRExpr *const high =
        ir_compute(block, IRExpr_Binop(Iop_And64, ir_register(block, offset), high_mask));
    IRExpr *const low =
        ir_compute(block, IRExpr_Unop(type == Ity_I8 ? Iop_8Uto64 : Iop_16Uto64, value));
    return ir_compute(block, IRExpr_Binop(Iop_Or64, high, low));
}
