#include "tool/instrument/ir.h"

#include "tool/arch/arch.h"
#include "tool/arch/relay.h"
#include "tool/calls/clock.h"

static IRSB *block;
static UInt call_count;
static Bool has_likely_choices;

IRSB *ir_begin(const IRSB *original, Bool is_for_fast_generator)
{
    has_likely_choices = is_for_fast_generator;
    const Int size = original->stmts_used + 64;
    block = LibVEX_Alloc(sizeof *block);
    *block = *original;
    block->stmts = LibVEX_Alloc(size * sizeof(IRStmt *));
    block->stmts_size = size;
    block->stmts_used = 0;
    return block;
}

void ir_add(IRStmt *statement)
{
    if (LIKELY(block->stmts_used < block->stmts_size))
        block->stmts[block->stmts_used++] = statement;
    else
        addStmtToIRSB(block, statement);
}

IRType ir_type_of(const IRExpr *expression)
{
    return typeOfIRExpr(block->tyenv, expression);
}

static IRExpr *assign(IRType type, IRExpr *value)
{
    const IRTemp temporary = newIRTemp(block->tyenv, type);
    ir_add(IRStmt_WrTmp(temporary, value));
    return IRExpr_RdTmp(temporary);
}

static IRExpr *compute(IRExpr *value)
{
    return assign(ir_type_of(value), value);
}

IRExpr *ir_atom(IRExpr *expression)
{
    return isIRAtom(expression) ? expression : compute(expression);
}

IRExpr *ir_word(UWord value)
{
    return IRExpr_Const(IRConst_U64(value));
}

IRExpr *ir_pointer(const void *pointer)
{
    return ir_word((UWord)pointer);
}

IRExpr *ir_int(UInt value)
{
    return IRExpr_Const(IRConst_U32(value));
}

IRExpr *ir_int_if(IRExpr *guard, UInt value)
{
    return guard ? ir_choose(guard, ir_int(value), ir_int(0)) : ir_int(value);
}

IRExpr *ir_unary(IROp operation, IRExpr *operand)
{
    return compute(IRExpr_Unop(operation, operand));
}

IRExpr *ir_binary(IROp operation, IRExpr *left, IRExpr *right)
{
    return compute(IRExpr_Binop(operation, left, right));
}

IRExpr *ir_plus(IRExpr *word, Word constant)
{
    return constant ? assign(Ity_I64, IRExpr_Binop(Iop_Add64, word, ir_word(constant))) : word;
}

IRExpr *ir_shift(IROp operation, IRExpr *value, UInt bits)
{
    return ir_binary(operation, value, IRExpr_Const(IRConst_U8(bits)));
}

IRExpr *ir_choose(IRExpr *condition, IRExpr *if_true, IRExpr *if_false)
{
    return compute(IRExpr_ITE(condition, if_true, if_false));
}

/* See codegen/lower.h. */
IRExpr *ir_choose_likely(IRExpr *condition, IRExpr *usually, IRExpr *seldom)
{
    return ir_choose(has_likely_choices ? IRExpr_Unop(Iop_Not1, IRExpr_Unop(Iop_Not1, condition))
                                        : condition,
                     usually, seldom);
}

IRExpr *ir_expect(IRExpr *value, IRExpr *guess)
{
    return has_likely_choices ? ir_choose_likely(ir_binary(Iop_CmpEQ64, guess, value), guess, value)
                              : value;
}

IRExpr *ir_register(Int offset)
{
    return assign(Ity_I64, IRExpr_Get(offset, Ity_I64));
}

IRExpr *ir_load(IRExpr *base, Word offset)
{
    return assign(Ity_I64, IRExpr_Load(Iend_LE, Ity_I64, ir_plus(base, offset)));
}

IRExpr *ir_load_int(IRExpr *base, Word offset)
{
    IRExpr *const value = assign(Ity_I32, IRExpr_Load(Iend_LE, Ity_I32, ir_plus(base, offset)));
    return assign(Ity_I64, IRExpr_Unop(Iop_32Uto64, value));
}

IRExpr *ir_load_byte(IRExpr *base, Word offset)
{
    IRExpr *const value = assign(Ity_I8, IRExpr_Load(Iend_LE, Ity_I8, ir_plus(base, offset)));
    return assign(Ity_I64, IRExpr_Unop(Iop_8Uto64, value));
}

void ir_store(IRExpr *base, Word offset, IRExpr *value)
{
    ir_add(IRStmt_Store(Iend_LE, ir_plus(base, offset), value));
}

void ir_update(IROp operation, IRExpr *base, Word offset, IRExpr *amount)
{
    IRExpr *const address = ir_plus(base, offset);
    ir_store(address, 0, assign(Ity_I64, IRExpr_Binop(operation, ir_load(address, 0), amount)));
}

IRExpr *ir_read(const void *variable)
{
    return ir_load(ir_pointer(variable), 0);
}

void ir_write(void *variable, IRExpr *value)
{
    ir_store(ir_pointer(variable), 0, value);
}

IRExpr *ir_if_counting(IRExpr *amount)
{
    return clock_may_pause() ? ir_binary(Iop_And64, amount, ir_read(&instruction_clock.mask))
                             : amount;
}

IRDirty *ir_call(IRExpr *guard, const HChar *name, void *function, IRExpr **arguments)
{
    IRDirty *const call = unsafeIRDirty_0_N(0, name, function, shallowCopyIRExprVec(arguments));
    call->guard = guard ? guard : call->guard;
    for (IRExpr **argument = arguments; *argument; argument++)
        if ((*argument)->tag == Iex_GSPTR) {
            call->nFxState = 1;
            call->fxState[0] = (typeof(call->fxState[0])){Ifx_Read, 0, sizeof(Registers), 0, 0};
        }
    if (ARCH_RELAYS_CALLS && call->nFxState)
        arch_relay_call(call);
    ir_add(IRStmt_Dirty(call));
    call_count++;
    return call;
}

UInt ir_call_count(void)
{
    return call_count;
}

IRExpr *ir_result(IRDirty *call, IRExpr *otherwise)
{
    if (ARCH_RELAYS_CALLS)
        return ir_choose(call->guard, ir_read(arch_relay_call(call)), otherwise);
    call->tmp = newIRTemp(block->tyenv, Ity_I64);
    return ir_choose(call->guard, IRExpr_RdTmp(call->tmp), otherwise);
}
