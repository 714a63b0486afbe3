#include "tool/codegen/emit_integer.h"

#include <pub_tool_libcbase.h>

#include "tool/codegen/linker.h"

static Bool mentions(Operand operand, Int reg)
{
    return operand.reg == reg || operand.base == reg || operand.index == reg;
}

static Bool is_pending(const Value *value)
{
    return !value_is_constant(value) && !registers_is_placed(value);
}

static Bool is_in(const Value *value, Int reg)
{
    return reg != NO_REGISTER && value->reg == reg;
}

static Bool dies_in_scratch(const Value *value)
{
    return value->uses == 1 && value->reg != NO_REGISTER && SCRATCH_REGISTERS >> value->reg & 1;
}

/* ---- Instructions that overwrite their first operand ---- */

/* Prepares the first operand, after the second. It may be computed in the target itself. */
static void prepare_first(Value *a, const Value *b, Int target)
{
    const Bool is_free = target != NO_REGISTER && (!b || (!is_pending(b) && !is_in(b, target)));
    if (is_free && a->uses == 1)
        compute_into(a, target);
    else
        compute(a);
}

/* Takes a use of `a`, and returns a register that has a copy and may be overwritten. `other` is the
 * instruction's other operand, which `may_fault`. */
static Int fetch_first(Value *a, Int target, Operand other, Bool may_fault)
{
    if (target != NO_REGISTER && !is_in(a, target) && (may_fault || mentions(other, target)))
        target = NO_REGISTER;
    const Operand source = value_is_constant(a) ? x86_register(NO_REGISTER) : registers_use(a);
    Int reg = target != NO_REGISTER            ? target
              : registers_is_spent(source.reg) ? source.reg
                                               : NO_REGISTER;
    if (reg == NO_REGISTER)
        reg = registers_take(False);
    else
        registers_vacate(reg);
    if (value_is_constant(a))
        x86_load_constant(reg, a->number);
    else
        x86_load(reg, source);
    return reg;
}

static Int in_place(Value *a, Int target)
{
    prepare_first(a, NULL, target);
    return fetch_first(a, target, x86_register(NO_REGISTER), False);
}

static Bool is_better_first(const Value *b, const Value *a, Int target)
{
    if (is_in(a, target))
        return False;
    /* A constant here is too wide for the instruction, and takes a register anyway. */
    if (value_is_constant(b))
        return !is_pending(a) && !dies_in_scratch(a);
    return is_in(b, target) || (a->is_sunk && is_pending(a) && !b->is_sunk) ||
           (!is_pending(a) && !dies_in_scratch(a) &&
            (dies_in_scratch(b) || (is_pending(b) && !b->is_sunk)));
}

/* Emits `opcode register, operand`. */
static Int combine(UInt opcode, UInt size, Value *a, Value *b, Int target, Bool commutes)
{
    if (commutes && is_better_first(b, a, target))
        return combine(opcode, size, b, a, target, False);
    compute_prepare(b, size);
    prepare_first(a, b, target);
    const Bool may_fault = is_pending(b);
    if (a->reg != NO_REGISTER)
        registers_lock(a->reg);
    const Operand source = compute_fetch(b);
    const Int reg = fetch_first(a, target, source, may_fault);
    x86_op(opcode, size, reg, source);
    return reg;
}

static Int alu(Value *value, Int target)
{
    const Alu operation = value->detail;
    if (!compute_is_immediate(value->b, value->size))
        return combine(operation << 3 | 3, value->size, value->a, value->b, target,
                       operation != ALU_SUB);
    const Int reg = in_place(value->a, target);
    x86_alu_constant(operation, value->size, x86_register(reg),
                     compute_immediate(value->b, value->size));
    return reg;
}

static Int deposit(Value *value, Int target)
{
    return combine(X86_LOAD, value->size, value->a, value->b, target, False);
}

static Int sum(Value *value, Int target)
{
    compute_fold_offset(value);
    Value *const a = value->a;
    Value *const b = value->b;
    const Bool is_plain = a && b && !value->detail && !value->number;
    if (is_plain &&
        (a->reg == NO_REGISTER || b->reg == NO_REGISTER || is_in(a, target) || is_in(b, target)))
        return combine(ALU_ADD << 3 | 3, value->size, a, b, target, True);
    if (a && !b && a->reg == NO_REGISTER) {
        const Int reg = in_place(a, target);
        x86_alu_constant(ALU_ADD, value->size, x86_register(reg), (Int)value->number);
        return reg;
    }
    compute_prepare_address(value);
    const Operand address = compute_fetch_address(value);
    const Int reg = registers_take_result(target, False);
    if (!b && address.base == reg)
        x86_alu_constant(ALU_ADD, value->size, x86_register(reg), address.displacement);
    else
        x86_op(X86_LEA, value->size, reg, address);
    return reg;
}

/* ---- Instructions with a result of their own ---- */

static Operand only_operand(Value *a, UInt size)
{
    compute_prepare(a, size);
    return compute_fetch(a);
}

static Int multiply(Value *value, Int target)
{
    const UInt size = value->size;
    if (!compute_is_immediate(value->b, size))
        return combine(X86_IMUL, size, value->a, value->b, target, True);
    const Operand source = only_operand(value->a, size);
    const Int reg = registers_take_result(target, False);
    x86_op_immediate(X86_IMUL_IMMEDIATE, size, reg, source, 4, compute_immediate(value->b, size));
    return reg;
}

static Int shift(Value *value, Int target)
{
    if (value_is_constant(value->b)) {
        const Int reg = in_place(value->a, target);
        x86_shift(value->detail, value->size, reg, value->b->number);
        return reg;
    }
    compute(value->b);
    compute(value->a);
    const Int count = registers_use_register(value->b);
    const Operand source = registers_use(value->a);
    const Int reg = registers_take_result(target, False);
    const UInt kind = value->detail == SHIFT_SHL   ? VEX_66
                      : value->detail == SHIFT_SHR ? VEX_F2
                                                   : VEX_F3;
    x86_vex(kind | VEX_0F38 | 0xF7 | (value->size == 8 ? VEX_W : 0), reg, count, source,
            X86_NO_IMMEDIATE);
    return reg;
}

static Int extend(Value *value, Int target)
{
    const Operand source = only_operand(value->a, value->detail);
    const Int reg = registers_take_result(target, False);
    x86_load_extended(reg, value->size, source, value->detail, value->op == OP_SIGN_EXTEND);
    return reg;
}

static Int count_bits(Value *value, Int target)
{
    const Operand source = only_operand(value->a, value->size);
    const Int reg = registers_take_result(target, False);
    x86_op(value->number, value->size, reg, source);
    return reg;
}

static Int load(Value *value, Int target)
{
    compute_prepare_address(value);
    const Operand address = compute_fetch_address(value);
    const Int reg = registers_take_result(target, value_is_vector(value));
    if (value_is_vector(value))
        x86_load(reg, address);
    else
        x86_load_extended(reg, 4, address, value->size, False);
    return reg;
}

/* ---- Conditions ---- */

static Int set_if(Value *value, Int target)
{
    compute_compare(value);
    const Int reg = registers_take_result(target, False);
    x86_set_if(value->detail, reg);
    x86_load_extended(reg, 4, x86_register(reg), 1, False);
    return reg;
}

static Int select_by_branch(Value *value, Condition condition, Int target)
{
    Value *const seldom = value->b;
    if (value->a->reg != NO_REGISTER)
        registers_lock(value->a->reg);
    const Operand other =
        value_is_constant(seldom) ? x86_register(NO_REGISTER) : registers_use(seldom);
    const Int reg = fetch_first(value->a, target, other, False);
    UChar *const detour = x86_jump_if(condition ^ 1, x86_cursor);
    const UChar *const next = x86_cursor;
    linker_swap_cursors();
    x86_aim(detour, x86_cursor);
    if (value_is_constant(seldom))
        x86_load_constant(reg, seldom->number);
    else
        x86_load(reg, other);
    x86_jump(next);
    linker_swap_cursors();
    return reg;
}

static Int select_value(Value *value, Int target)
{
    compute(value->a);
    compute(value->b);
    Condition condition = compute_condition(value->c);
    if (value->detail)
        return select_by_branch(value, condition, target);
    Value *chosen = value->a;
    Value *otherwise = value->b;
    if (is_in(chosen, target) || (value_is_constant(chosen) && !value_is_constant(otherwise) &&
                                  !is_in(otherwise, target) && !dies_in_scratch(otherwise))) {
        chosen = value->b;
        otherwise = value->a;
        condition ^= 1;
    }
    if (otherwise->reg != NO_REGISTER)
        registers_lock(otherwise->reg);
    const Operand source = registers_use(chosen);
    if (!value_is_vector(value)) {
        const Int reg = fetch_first(otherwise, target, source, False);
        x86_op(X86_CMOV | condition, 8, reg, source);
        return reg;
    }
    const Int reg = registers_take(True);
    x86_load(reg, registers_use(otherwise));
    UChar *const skip = x86_jump_if(condition ^ 1, x86_cursor);
    x86_load(reg, source);
    x86_aim(skip, x86_cursor);
    return reg;
}

static Int float_flags(Value *value, Int target)
{
    (void)target;
    compute_compare(value);
    registers_vacate(RAX);
    X86_BYTES("\x9F\x0F\xB6\xC4\x83\xE0\x45"); /* lahf; movzbl %ah, %eax; and $0x45, %eax */
    return RAX;
}

/* ---- Instructions with fixed registers ---- */

/* The register must have been vacated. */
static void move_to(Int reg, Value *value)
{
    if (value_is_constant(value))
        x86_load_constant(reg, value->number);
    else
        x86_load(reg, registers_use(value));
}

static void vacate_accumulators(void)
{
    registers_lock(RDX);
    registers_vacate(RAX);
    registers_vacate(RDX);
}

static Int multiply_high(Value *value, Int target)
{
    (void)target;
    compute(value->a);
    compute(value->b);
    vacate_accumulators();
    move_to(RAX, value->b);
    x86_op(X86_UNARY, 8, value->detail, registers_use(value->a));
    return RDX;
}

void emit_divide(Value *effect)
{
    compute(effect->c);
    compute(effect->b);
    compute(effect->a);
    vacate_accumulators();
    move_to(RDX, effect->a);
    move_to(RAX, effect->b);
    registers_unlock_all();
    vacate_accumulators();
    x86_op(X86_UNARY, effect->size, effect->detail, registers_use(effect->c));
    registers_assign(effect, RAX);
    registers_assign(effect + 1, RDX);
}

void emit_swap(Value *effect)
{
    compute(effect->a);
    compute(effect->b);
    compute(effect->c);
    registers_vacate(RAX);
    move_to(RAX, effect->b);
    const Int address = registers_use_register(effect->a);
    x86_op(X86_LOCK | X86_0F | 0xB1, effect->size, registers_use_register(effect->c),
           x86_memory(address, 0));
    registers_assign(effect, RAX);
}

void emit_integer_init(void)
{
    static Computation *const computations[] = {
        [OP_SUM] = sum,
        [OP_ALU] = alu,
        [OP_SHIFT] = shift,
        [OP_MULTIPLY] = multiply,
        [OP_MULTIPLY_HIGH] = multiply_high,
        [OP_COUNT_BITS] = count_bits,
        [OP_ZERO_EXTEND] = extend,
        [OP_SIGN_EXTEND] = extend,
        [OP_DEPOSIT] = deposit,
        [OP_SELECT] = select_value,
        [OP_COMPARE] = set_if,
        [OP_TEST] = set_if,
        [OP_COMPARE_FLOATS] = set_if,
        [OP_FLOAT_FLAGS] = float_flags,
        [OP_LOAD] = load,
    };
    for (Op op = 0; op <= OP_LOAD; op++)
        if (computations[op])
            compute_register_operation(op, computations[op]);
}
