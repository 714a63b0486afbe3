#include "tool/codegen/compute.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>

UInt compute_epoch;

static Computation *computations[OP_LOAD + 1];

void compute_register_operation(Op op, Computation *computation)
{
    computations[op] = computation;
}

void compute_into(Value *value, Int target)
{
    if (value_is_constant(value) || registers_is_placed(value))
        return;
    registers_assign(value, computations[value->op](value, target));
    registers_unlock_all();
}

void compute(Value *value)
{
    if (value) {
        const Bool may_use_hint = compute_epoch && value->hint_epoch == compute_epoch;
        compute_into(value, may_use_hint ? value->hint : NO_REGISTER);
    }
}

/* ---- Operands ---- */

static void drop_offset(Value *offset)
{
    registers_release(offset);
    if (!offset->uses)
        registers_release(offset->a);
}

void compute_fold_offset(Value *sum)
{
    Value *const offset = sum->a;
    if (!offset || !offset->is_deferred || registers_is_placed(offset) ||
        !x86_fits_32_bits(sum->number + offset->number))
        return;
    sum->number += offset->number;
    sum->a = offset->a;
    sum->a->uses++;
    drop_offset(offset);
}

Bool compute_defer(Value *offset, Int reg)
{
    if (registers_is_placed(offset))
        return False;
    compute_fold_offset(offset);
    if (offset->a->reg != reg)
        return False;
    offset->is_deferred = True;
    drop_offset(offset);
    return True;
}

void compute_prepare_address(Value *access)
{
    compute_fold_offset(access);
    compute(access->a);
    compute(access->b);
}

Operand compute_fetch_address(Value *access)
{
    Operand address = x86_memory(NO_REGISTER, (Int)access->number);
    if (access->b && access->b->reg != NO_REGISTER)
        registers_lock(access->b->reg);
    if (access->a)
        address.base = (Char)registers_use_register(access->a);
    if (access->b) {
        address.index = (Char)registers_use_register(access->b);
        address.scale = access->detail;
    }
    return address;
}

void compute_prepare(Value *value, UInt size)
{
    if (value->is_sunk && value->uses == 1 && value->size == size && !registers_is_placed(value))
        compute_prepare_address(value);
    else
        compute(value);
}

Operand compute_fetch(Value *value)
{
    if (value_is_constant(value) || registers_is_placed(value))
        return registers_use(value);
    registers_release(value);
    return compute_fetch_address(value);
}

/* ---- Conditions ---- */

static void compare(Value *value)
{
    const UInt size = value->size;
    const Bool is_test = value->op == OP_TEST;
    Value *const a = value->a;
    Value *const b = value->b;
    if (!b || compute_is_immediate(b, size)) {
        compute_prepare(a, size);
        const Operand left = compute_fetch(a);
        if (!b && left.reg != NO_REGISTER)
            x86_op(X86_TEST, size, left.reg, left);
        else if (b && is_test)
            x86_op_immediate(X86_UNARY, size, UNARY_TEST, left, VG_MIN(size, 4),
                             compute_immediate(b, size));
        else
            x86_alu_constant(ALU_CMP, size, left, b ? compute_immediate(b, size) : 0);
        return;
    }
    compute(a);
    compute_prepare(b, size);
    const Int left = registers_use_register(a);
    if (is_test)
        x86_op(X86_TEST, size, left, compute_fetch(b));
    else
        x86_alu(ALU_CMP, size, left, compute_fetch(b));
}

void compute_compare(Value *value)
{
    if (value->op == OP_COMPARE || value->op == OP_TEST) {
        compare(value);
    } else {
        compute(value->a);
        compute(value->b);
        const Int left = registers_use_register(value->a);
        x86_vex(VEX_66 | VEX_0F | 0x2E, left, NO_REGISTER, registers_use(value->b),
                X86_NO_IMMEDIATE);
    }
    registers_unlock_all();
}

Condition compute_condition(Value *value)
{
    if (value_is_condition(value) && value->uses == 1 && !registers_is_placed(value)) {
        compute_compare(value);
        registers_release(value);
        return value->detail;
    }
    compare(&(Value){.op = OP_TEST, .size = 4, .a = value});
    registers_unlock_all();
    return IF_UNEQUAL;
}
