#include "tool/instrument/precision.h"

#include <pub_tool_libcbase.h>

#include "tool/arch/arch.h"

enum { WORD_SIZE = sizeof(ULong), WORD_COUNT = sizeof(Registers) / WORD_SIZE };

typedef struct {
    Int start;
    Int end;
} Bytes;

static Bytes bytes_of_array(const IRRegArray *array)
{
    return (Bytes){array->base, array->base + array->nElems * sizeofIRType(array->elemTy)};
}

/* The registers that a statement reads, or writes in a way that is not followed here. */
static Bytes bytes_seen_by(const IRStmt *statement)
{
    if (statement->tag == Ist_Exit || statement->tag == Ist_Dirty)
        return (Bytes){0, sizeof(Registers)};
    if (statement->tag == Ist_PutI)
        return bytes_of_array(statement->Ist.PutI.details->descr);
    const IRExpr *const value = statement->tag == Ist_WrTmp ? statement->Ist.WrTmp.data : NULL;
    if (value && value->tag == Iex_Get)
        return (Bytes){value->Iex.Get.offset,
                       value->Iex.Get.offset + sizeofIRType(value->Iex.Get.ty)};
    return value && value->tag == Iex_GetI ? bytes_of_array(value->Iex.GetI.descr) : (Bytes){0};
}

static Bytes bytes_put_by(const IRSB *block, const IRStmt *put)
{
    const Int size = sizeofIRType(typeOfIRExpr(block->tyenv, put->Ist.Put.data));
    return (Bytes){put->Ist.Put.offset, put->Ist.Put.offset + size};
}

static Bool overlap(Bytes a, Bytes b)
{
    return a.start < b.end && b.start < a.end;
}

static Bool is_division(const IRStmt *statement)
{
    const IRExpr *const value = statement->tag == Ist_WrTmp ? statement->Ist.WrTmp.data : NULL;
    return value && value->tag == Iex_Binop && value->Iex.Binop.op >= Iop_DivModU64to32 &&
           value->Iex.Binop.op <= Iop_DivModS128to64;
}

static Bool is_load(const IRStmt *statement)
{
    return statement->tag == Ist_WrTmp && statement->Ist.WrTmp.data->tag == Iex_Load;
}

static Bool may_fault(const IRStmt *statement)
{
    return is_load(statement) || is_division(statement) || statement->tag == Ist_Store ||
           statement->tag == Ist_StoreG || statement->tag == Ist_LoadG ||
           statement->tag == Ist_CAS || statement->tag == Ist_LLSC;
}

/* The last statement that may fault and that the write at `index` can pass; else `index`. */
static Int furthest_fault(const IRSB *block, Int index)
{
    const Bytes written = bytes_put_by(block, block->stmts[index]);
    Int furthest = index;
    for (Int i = index + 1; i < block->stmts_used && block->stmts[i]->tag != Ist_IMark; i++) {
        const IRStmt *const next = block->stmts[i];
        if (overlap(written,
                    next->tag == Ist_Put ? bytes_put_by(block, next) : bytes_seen_by(next)))
            break;
        furthest = may_fault(next) ? i : furthest;
    }
    return furthest;
}

void precision_postpone_writes(IRSB *block)
{
    Bool has_later_fault = False; /* in the same instruction */
    for (Int i = block->stmts_used; i-- > 0;) {
        IRStmt *const statement = block->stmts[i];
        has_later_fault = statement->tag != Ist_IMark && (has_later_fault || may_fault(statement));
        if (!has_later_fault || statement->tag != Ist_Put || statement->Ist.Put.offset == ARCH_SP ||
            statement->Ist.Put.offset == ARCH_IP)
            continue;
        const Int place = furthest_fault(block, i);
        VG_(memmove)(&block->stmts[i], &block->stmts[i + 1], (place - i) * sizeof *block->stmts);
        block->stmts[place] = statement;
    }
}

/* NULL for a type that no front end of ours loads. */
static IRExpr *as_word(IRExpr *value)
{
    switch (ir_type_of(value)) {
    case Ity_I8:
        return ir_unary(Iop_8Uto64, value);
    case Ity_I16:
        return ir_unary(Iop_16Uto64, value);
    case Ity_I32:
        return ir_unary(Iop_32Uto64, value);
    case Ity_I64:
        return value;
    case Ity_F32:
        return as_word(ir_unary(Iop_ReinterpF32asI32, value));
    case Ity_F64:
        return ir_unary(Iop_ReinterpF64asI64, value);
    case Ity_V128:
        return ir_unary(Iop_V128to64, value);
    case Ity_V256:
        return ir_unary(Iop_V256to64_0, value);
    default:
        return NULL;
    }
}

/* A hint has two uses, and makes no code. */
void precision_pin_load(const IRStmt *statement)
{
    IRExpr *const result = is_load(statement) ? IRExpr_RdTmp(statement->Ist.WrTmp.tmp) : NULL;
    IRExpr *const word = result ? as_word(result) : NULL;
    if (word)
        ir_add(IRStmt_AbiHint(word, 0, as_word(result)));
}

Bool precision_may_fault(const IRSB *block, Int first, UInt instructions)
{
    for (Int i = first; i < block->stmts_used; i++) {
        const IRStmt *const statement = block->stmts[i];
        if (statement->tag == Ist_IMark && !instructions--)
            return False;
        if (may_fault(statement) || statement->tag == Ist_Dirty ||
            (statement->tag == Ist_Exit && statement->Ist.Exit.jk != Ijk_Boring))
            return True;
    }
    return block->jumpkind != Ijk_Boring;
}

void precision_drop_ignored_flags(IRSB *block)
{
    const IRExpr *kind = NULL; /* that this instruction has written */
    for (Int i = 0; i < block->stmts_used; i++) {
        const IRStmt *const statement = block->stmts[i];
        if (statement->tag == Ist_IMark)
            kind = NULL;
        else if (statement->tag == Ist_Put && statement->Ist.Put.offset == ARCH_FLAGS_KIND)
            kind = statement->Ist.Put.data;
        else if (statement->tag == Ist_Put && kind && kind->tag == Iex_Const &&
                 arch_flags_ignore(kind->Iex.Const.con->Ico.U64, statement->Ist.Put.offset))
            block->stmts[i] = IRStmt_NoOp();
    }
}

/* A division is pinned only by the writes of its results. */
static Bool follows_division(const IRSB *block, Int index)
{
    while (index-- > 0 && block->stmts[index]->tag != Ist_IMark)
        if (is_division(block->stmts[index]))
            return True;
    return False;
}

void precision_drop_dead_writes(IRSB *block)
{
    /* A word is dead while it has the current stamp. */
    UInt stamps[WORD_COUNT] = {0};
    UInt stamp = 1;
    stamps[ARCH_IP / WORD_SIZE] = stamp;
    for (Int i = block->stmts_used; i-- > 0;) {
        const IRStmt *const statement = block->stmts[i];
        if (statement->tag == Ist_Put) {
            const Bytes written = bytes_put_by(block, statement);
            if (written.start % WORD_SIZE || written.end != written.start + WORD_SIZE)
                continue;
            if (stamps[written.start / WORD_SIZE] == stamp && !follows_division(block, i))
                block->stmts[i] = IRStmt_NoOp();
            stamps[written.start / WORD_SIZE] = stamp;
        } else if (may_fault(statement) || statement->tag == Ist_Dirty) {
            stamp++;
        } else if (statement->tag == Ist_Exit) {
            stamps[ARCH_IP / WORD_SIZE] +=
                stamps[ARCH_IP / WORD_SIZE] == stamp; /* the exit sets it */
            stamp++;
        } else {
            const Bytes seen = bytes_seen_by(statement);
            for (Int word = seen.start / WORD_SIZE;
                 word * WORD_SIZE < seen.end && word < WORD_COUNT; word++)
                stamps[word] = 0;
        }
    }
}
