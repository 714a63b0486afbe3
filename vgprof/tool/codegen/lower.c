#include "tool/codegen/lower.h"

#include <pub_tool_libcbase.h>

#include <libvex.h>
#include <libvex_trc_values.h>

#include "tool/codegen/control_words.h"
#include "tool/codegen/flags.h"
#include "tool/codegen/lanes.h"
#include "tool/codegen/lower_integer.h"
#include "tool/codegen/lower_vector.h"
#include "tool/codegen/words.h"

enum { WORD_SIZE = sizeof(ULong) };

static const IRTypeEnv *types;
static Value **temporaries;

static Value *lower_any(const IRExpr *expression);

static Value *lower(const IRExpr *expression)
{
    return lower_whole(lower_any(expression));
}

static Bool is_float(IRType type)
{
    return type == Ity_F32 || type == Ity_F64;
}

/* ---- Registers ---- */

static Bool is_in_vector(Int offset)
{
    return offset >= FIRST_VECTOR_WORD * WORD_SIZE && offset < VECTOR_WORDS_END * WORD_SIZE;
}

static UInt offset_in_vector(Int offset)
{
    return (offset - FIRST_VECTOR_WORD * WORD_SIZE) % VECTOR_SIZE;
}

static Bool is_plain_word(Int offset, IRType type)
{
    return offset < FIRST_VARIABLE * WORD_SIZE && type >= Ity_I8 && type <= Ity_I64;
}

static Value *get(Int offset, IRType type)
{
    if (!is_in_vector(offset)) {
        if (!is_plain_word(offset, type))
            return value_decline();
        Value *const word = words_get(offset / WORD_SIZE);
        return offset % WORD_SIZE
                   ? value_shift(SHIFT_SHR, 8, word, value_constant(offset % WORD_SIZE * 8L))
                   : word;
    }
    if (type == Ity_V256)
        return value_pair(get(offset, Ity_V128), get(offset + VECTOR_SIZE, Ity_V128), NULL);
    Value *const vector = words_get((offset - (Int)offset_in_vector(offset)) / WORD_SIZE);
    const UInt size = sizeofIRType(type);
    const UInt lane = offset_in_vector(offset) / size;
    return type == Ity_V128 ? vector
           : is_float(type) ? lanes_get_float(vector, size, lane)
                            : lanes_get(vector, size, lane);
}

static void put_in_vector(Int offset, IRType type, Value *value)
{
    if (type == Ity_V256) {
        put_in_vector(offset, Ity_V128, value->a);
        put_in_vector(offset + VECTOR_SIZE, Ity_V128, value->b);
        return;
    }
    const Int word = (offset - (Int)offset_in_vector(offset)) / WORD_SIZE;
    const UInt size = sizeofIRType(type);
    const UInt lane = offset_in_vector(offset) / size;
    if (type != Ity_V128)
        value = is_float(type) ? lanes_set_float(words_get(word), size, lane, value)
                               : lanes_set(words_get(word), size, lane, value);
    words_put(word, value);
}

static Bool has_put_fused; /* in this instruction, as its last write to a vector */

/* Valgrind 3.19 follows the result of a scalar fused operation with zeros for the lanes above it,
 * which the processor leaves alone. Must see each write to a vector register, in order. */
static Bool is_stray_zero(IRType type, const Value *value)
{
    const Bool is_stray =
        has_put_fused && (type == Ity_I32 || type == Ity_I64) && value_is_constant(value);
    if (!is_stray)
        has_put_fused = value->op == OP_FUSED && value >= values.first_of_instruction;
    return is_stray;
}

static void put(Int offset, const IRExpr *data)
{
    const Int word = offset / WORD_SIZE;
    Value *const value = lower(data);
    const IRType type =
        word == WORD_IP || flags_is_thunk(word) ? Ity_I64 : typeOfIRExpr(types, data);
    if (values.is_declined || (is_in_vector(offset) && is_stray_zero(type, value)))
        return;
    if (flags_is_thunk(word))
        flags_put(word, value);
    else if (is_in_vector(offset))
        put_in_vector(offset, type, value);
    else if (!is_plain_word(offset, type))
        value_decline();
    else if (type == Ity_I64)
        words_put(word, value);
    else
        words_put(word,
                  value_deposit(words_get(word), value, offset % WORD_SIZE, sizeofIRType(type)));
}

/* ---- Memory ---- */

static Int variable_at(const Value *address, IRType type)
{
    return type == Ity_I64 && value_is_constant(address) ? state_variable_at(address->number)
                                                         : NO_WORD;
}

static Value *upper_half_of(Value *address)
{
    return value_add(8, address, value_constant(VECTOR_SIZE));
}

static Value *load(Value *address, IRType type)
{
    const Int variable = variable_at(address, type);
    if (variable)
        return words_get(variable);
    if (type == Ity_V256) {
        Value *const low = load(address, Ity_V128);
        return value_pair(low, load(upper_half_of(address), Ity_V128), NULL);
    }
    Value *const loaded = value_access(OP_LOAD, sizeofIRType(type), address);
    words_follow_access();
    return is_float(type) ? lanes_from_integer(loaded, loaded->size) : loaded;
}

static void store(Value *address, IRType type, Value *value)
{
    const Int variable = variable_at(address, type);
    if (variable) {
        words_put(variable, value);
    } else if (type == Ity_V256) {
        store(address, Ity_V128, value->a);
        store(upper_half_of(address), Ity_V128, value->b);
    } else {
        const UInt size = sizeofIRType(type);
        Value *const stored =
            is_float(type) ? lower_whole(lanes_get(value, size, 0)) : value_low_part(value, size);
        value_access(OP_STORE, size, address)->c = stored;
        words_follow_access();
    }
}

static void swap(const IRCAS *details)
{
    Value *const address = lower(details->addr);
    Value *const expected = lower(details->expdLo);
    Value *const replacement = lower(details->dataLo);
    Value *const old =
        value_new(OP_SWAP, sizeofIRType(types->types[details->oldLo]), 0, address, expected);
    old->c = replacement;
    old->width = 64;
    temporaries[details->oldLo] = details->dataHi ? value_decline() : old;
    words_follow_access();
}

/* ---- Calls ---- */

static Call *new_call(const IRCallee *callee, IRExpr *const *arguments)
{
    Call *const call = LibVEX_Alloc(sizeof *call);
    *call = (Call){.function = callee->addr};
    for (; *arguments && !values.is_declined; arguments++) {
        if (call->argument_count == ARGUMENT_LIMIT || (*arguments)->tag == Iex_VECRET) {
            value_decline();
            break;
        }
        call->arguments[call->argument_count++] =
            (*arguments)->tag == Iex_GSPTR ? NULL : lower(*arguments);
    }
    return call;
}

static Value *call_pure(const IRExpr *expression)
{
    Call *const call = new_call(expression->Iex.CCall.cee, expression->Iex.CCall.args);
    Value *result = values.is_declined
                        ? value_decline()
                        : flags_call(expression->Iex.CCall.cee->name, call->arguments);
    result = result ? result : control_words_call(expression->Iex.CCall.cee->name, call->arguments);
    if (!result) {
        result = value_new(OP_PURE_CALL, 8, 0, NULL, NULL);
        result->call = call;
    }
    return result;
}

static void note_changes(Call *call, const IRDirty *details)
{
    Int first = FIRST_VARIABLE;
    Int end = 0;
    for (Int i = 0; i < details->nFxState; i++) {
        const typeof(details->fxState[0]) range = details->fxState[i];
        if (range.fx == Ifx_Read)
            continue;
        first = VG_MIN(first, range.offset / WORD_SIZE);
        end = VG_MAX(
            end, (range.offset + range.nRepeats * range.repeatLen + range.size + WORD_SIZE - 1) /
                     WORD_SIZE);
    }
    /* It may begin in the second word of a vector. */
    first -= first > FIRST_VECTOR_WORD && first < VECTOR_WORDS_END;
    call->first_changed = (Short)first;
    call->changed_end = (Short)VG_MIN(end, FIRST_VARIABLE);
    for (Int word = first; word < call->changed_end; word++)
        words_forget(word);
    for (UInt i = 0; i < state_variable_count; i++)
        words_forget(FIRST_VARIABLE + (Int)i);
    if (first <= WORD_THUNK_EXTRA)
        flags_clear();
}

/* gdbserver's calls read and change registers that they do not declare, and wait for the user. */
static void call_dirty(const IRDirty *details)
{
    Value *const guard = lower(details->guard);
    Call *const call = new_call(details->cee, details->args);
    const Bool has_result = details->tmp != IRTemp_INVALID;
    if (VG_(strstr)(details->cee->name, "helperc_") ||
        (has_result && types->types[details->tmp] > Ity_I64))
        value_decline();
    Value *result = value_constant(0);
    if (!value_is_constant(guard) || guard->number) {
        const Bool declares_effects = details->nFxState || details->mFx != Ifx_None;
        call->looks_at_state = declares_effects || value_is_constant(guard);
        result = value_new(OP_CALL, 8, 0, value_is_constant(guard) ? NULL : guard, NULL);
        result->call = call;
        /* A tool's call between two accesses of an instruction must not hold its writes there. */
        if (declares_effects)
            words_expose();
        note_changes(call, details);
    }
    if (has_result)
        temporaries[details->tmp] = result;
}

/* ---- Expressions ---- */

static Value *constant(const IRConst *number)
{
    switch (number->tag) {
    case Ico_U1:
        return value_constant(number->Ico.U1);
    case Ico_U8:
        return value_constant(number->Ico.U8);
    case Ico_U16:
        return value_constant(number->Ico.U16);
    case Ico_U32:
        return value_constant(number->Ico.U32);
    case Ico_U64:
        return value_constant((Long)number->Ico.U64);
    case Ico_F64:
    case Ico_F64i:
        return lanes_from_integer(value_constant((Long)number->Ico.F64i), 8);
    case Ico_V128:
        return lanes_constant(number->Ico.V128);
    case Ico_V256:
        return value_pair(lanes_constant(number->Ico.V256), lanes_constant(number->Ico.V256 >> 16),
                          NULL);
    default:
        return value_decline();
    }
}

static Value *choose(Value *condition, Value *if_true, Value *if_false)
{
    if (if_true->op == OP_PAIR)
        return value_pair(value_select(condition, if_true->a, if_false->a),
                          value_select(condition, if_true->b, if_false->b), NULL);
    /* The result of a guarded call that did not happen may be anything, so it can be this. */
    if (if_true->op == OP_CALL && if_true->a == condition && !if_true->b && if_false < if_true) {
        if_true->b = if_false;
        return if_true;
    }
    return value_select(condition, if_true, if_false);
}

/* NULL unless the expression is a negation. */
static const IRExpr *negated(const IRExpr *expression)
{
    const Bool is_negation =
        expression && expression->tag == Iex_Unop && expression->Iex.Unop.op == Iop_Not1;
    return is_negation ? expression->Iex.Unop.arg : NULL;
}

static Value *operate(IROp operation, UInt count, const IRExpr *const *arguments)
{
    Value *operands[4];
    for (UInt i = 0; i < count; i++)
        operands[i] = lower_any(arguments[i]);
    if (UNLIKELY(values.is_declined))
        return value_decline();
    Value *result = count == 1   ? lower_integer_unary(operation, operands[0])
                    : count == 2 ? lower_integer_binary(operation, operands[0], operands[1])
                                 : NULL;
    result = result ? result : lower_vector(operation, operands, count);
    return result ? result : value_decline();
}

static Value *lower_any(const IRExpr *expression)
{
    switch (expression->tag) {
    case Iex_RdTmp:
        return temporaries[expression->Iex.RdTmp.tmp];
    case Iex_Const:
        return constant(expression->Iex.Const.con);
    case Iex_Get:
        return get(expression->Iex.Get.offset, expression->Iex.Get.ty);
    case Iex_Load:
        return load(lower(expression->Iex.Load.addr), expression->Iex.Load.ty);
    case Iex_Unop:
        return operate(expression->Iex.Unop.op, 1, (const IRExpr *[]){expression->Iex.Unop.arg});
    case Iex_Binop:
        return operate(expression->Iex.Binop.op, 2,
                       (const IRExpr *[]){expression->Iex.Binop.arg1, expression->Iex.Binop.arg2});
    case Iex_Triop: {
        const IRTriop *const parts = expression->Iex.Triop.details;
        return operate(parts->op, 3, (const IRExpr *[]){parts->arg1, parts->arg2, parts->arg3});
    }
    case Iex_Qop: {
        const IRQop *const parts = expression->Iex.Qop.details;
        return operate(parts->op, 4,
                       (const IRExpr *[]){parts->arg1, parts->arg2, parts->arg3, parts->arg4});
    }
    case Iex_ITE: {
        const IRExpr *const likely = negated(negated(expression->Iex.ITE.cond));
        Value *const condition = lower(likely ? likely : expression->Iex.ITE.cond);
        if (value_is_constant(condition))
            return lower_any(condition->number ? expression->Iex.ITE.iftrue
                                               : expression->Iex.ITE.iffalse);
        Value *const if_true = lower(expression->Iex.ITE.iftrue);
        Value *const if_false = lower(expression->Iex.ITE.iffalse);
        return values.is_declined ? value_decline()
               : likely && if_true->op != OP_PAIR
                   ? value_select_likely(condition, if_true, if_false)
                   : choose(condition, if_true, if_false);
    }
    case Iex_CCall:
        return call_pure(expression);
    default:
        return value_decline();
    }
}

/* ---- Statements ---- */

/* An Ending, or else what the core is told. */
static UInt code_for(IRJumpKind kind)
{
    switch (kind) {
    case Ijk_Boring:
        return END_JUMP;
    case Ijk_Call:
        return END_CALL;
    case Ijk_Ret:
        return END_RETURN;
    case Ijk_ClientReq:
        return VEX_TRC_JMP_CLIENTREQ;
    case Ijk_Sys_syscall:
        return VEX_TRC_JMP_SYS_SYSCALL;
    case Ijk_Yield:
        return VEX_TRC_JMP_YIELD;
    case Ijk_EmWarn:
        return VEX_TRC_JMP_EMWARN;
    case Ijk_InvalICache:
        return VEX_TRC_JMP_INVALICACHE;
    case Ijk_SigSEGV:
        return VEX_TRC_JMP_SIGSEGV;
    default:
        return value_decline()->number;
    }
}

static void add_exit(const IRStmt *exit)
{
    Value *const guard = lower(exit->Ist.Exit.guard);
    const UInt code = code_for(exit->Ist.Exit.jk);
    if (code == END_CALL || code == END_RETURN)
        value_decline();
    if (!value_is_constant(guard) || guard->number)
        value_new(OP_EXIT, 8, code, guard, NULL)->number = (Long)exit->Ist.Exit.dst->Ico.U64;
    words_expose();
}

static void lower_statement(const IRStmt *statement, Addr *end)
{
    switch (statement->tag) {
    case Ist_NoOp:
    case Ist_AbiHint:
        break;
    case Ist_IMark:
        values.first_of_instruction = values.end;
        has_put_fused = False;
        *end = statement->Ist.IMark.addr + statement->Ist.IMark.len;
        break;
    case Ist_WrTmp:
        temporaries[statement->Ist.WrTmp.tmp] = lower_any(statement->Ist.WrTmp.data);
        break;
    case Ist_Put:
        put(statement->Ist.Put.offset, statement->Ist.Put.data);
        break;
    case Ist_Store: {
        Value *const address = lower(statement->Ist.Store.addr);
        Value *const value = lower(statement->Ist.Store.data);
        if (!values.is_declined)
            store(address, typeOfIRExpr(types, statement->Ist.Store.data), value);
        break;
    }
    case Ist_CAS:
        swap(statement->Ist.CAS.details);
        break;
    case Ist_Dirty:
        call_dirty(statement->Ist.Dirty.details);
        break;
    case Ist_MBE:
        value_new(OP_FENCE, 8, 0, NULL, NULL);
        break;
    case Ist_Exit:
        add_exit(statement);
        break;
    default:
        value_decline();
    }
}

Bool lower_block(const IRSB *block, Addr *end)
{
    values_clear();
    words_clear();
    flags_clear();
    lanes_clear();
    types = block->tyenv;
    temporaries = LibVEX_Alloc((types->types_used + 1) * sizeof *temporaries);
    for (Int i = 0; i < block->stmts_used && !values.is_declined; i++)
        lower_statement(block->stmts[i], end);
    if (values.is_declined)
        return False;
    Value *const target = lower(block->next);
    value_new(OP_END, 8, code_for(block->jumpkind), target, NULL);
    return !values.is_declined;
}
