#include "tool/instrument/access_groups.h"

#include "tool/heap/access_log.h"

/* A value as a temporary plus a constant. */
typedef struct {
    IRTemp base;
    UWord offset;
} Sum;

typedef struct {
    Sum first;
    ShapeRef shape; /* 0 if no access can join */
} Group;

static Sum *sums;     /* by temporary */
static Vector groups; /* Group: those of the log's last entries */
static UInt calls_before_groups;

static Sum sum_of(const IRExpr *value)
{
    if (value->tag == Iex_RdTmp)
        return sums[value->Iex.RdTmp.tmp];
    if (value->tag != Iex_Binop || value->Iex.Binop.op != Iop_Add64 ||
        value->Iex.Binop.arg2->tag != Iex_Const)
        return (Sum){IRTemp_INVALID, 0};
    const Sum left = sum_of(value->Iex.Binop.arg1);
    return (Sum){left.base, left.offset + value->Iex.Binop.arg2->Iex.Const.con->Ico.U64};
}

void access_groups_begin_block(const IRSB *block)
{
    groups.count = 0;
    sums = LibVEX_Alloc((block->tyenv->types_used + 1) * sizeof *sums);
    for (Int temporary = 0; temporary < block->tyenv->types_used; temporary++)
        sums[temporary] = (Sum){temporary, 0};
    for (Int i = 0; i < block->stmts_used; i++) {
        const IRStmt *const statement = block->stmts[i];
        if (statement->tag != Ist_WrTmp)
            continue;
        const Sum sum = sum_of(statement->Ist.WrTmp.data);
        if (sum.base != IRTemp_INVALID)
            sums[statement->Ist.WrTmp.tmp] = sum;
    }
}

static Bool join_group(Sum address, UInt size, Bool is_write)
{
    for (UInt back = 1; back <= groups.count; back++) {
        Group *const group = VECTOR_AT(&groups, Group, groups.count - back);
        if (!group->shape || group->first.base != address.base)
            continue;
        const ShapeRef shape = access_shape_extend(
            group->shape, (Word)(address.offset - group->first.offset), size, is_write);
        if (!shape)
            continue;
        group->shape = shape;
        ir_store(ir_read(&access_log.next),
                 (Word)offsetof(PlainLogEntry, shape) - (Word)(back * sizeof(PlainLogEntry)),
                 ir_int(shape));
        return True;
    }
    return False;
}

void access_groups_add(IRExpr *address, IRExpr *guard, UInt size, Bool is_write)
{
    if (calls_before_groups != ir_call_count())
        groups.count = 0;
    calls_before_groups = ir_call_count();
    const Sum sum = sum_of(address);
    const Bool may_share = !guard && sum.base != IRTemp_INVALID;
    if (may_share && join_group(sum, size, is_write))
        return;

    const ShapeRef shape = access_shape_extend(0, 0, size, is_write);
    *VECTOR_REACH(&groups, Group, groups.count) = (Group){sum, may_share ? shape : 0};
    IRExpr *const entry = ir_read(&access_log.next);
    ir_store(entry, offsetof(PlainLogEntry, address), address);
    ir_store(entry, offsetof(PlainLogEntry, shape), ir_int_if(guard, shape));
    ir_write(&access_log.next, ir_plus(entry, sizeof(PlainLogEntry)));
}
