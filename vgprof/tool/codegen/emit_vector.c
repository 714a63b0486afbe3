#include "tool/codegen/emit_vector.h"

#include "tool/codegen/linker.h"

/* By VEX's number of the mode. The host always rounds to the nearest, as VEX's code expects. */
static const UInt control_words[] = {0x1F80, 0x3F80, 0x5F80, 0x7F80};

static void set_rounding(Int mode)
{
    Operand word = x86_absolute(control_words);
    word.index = (Char)mode;
    word.scale = 2;
    x86_vex(VEX_0F | 0xAE, 2, NO_REGISTER, word, X86_NO_IMMEDIATE);
}

static void emit_form(Long form, Int reg, Int source, Operand operand)
{
    const Int byte =
        form & VECTOR_HAS_BYTE ? (Int)(form >> VECTOR_BYTE_SHIFT & 0xFF) : X86_NO_IMMEDIATE;
    if (form & VECTOR_IS_SHIFT)
        x86_vex(form & VECTOR_OPCODE_MASK, (Int)(form >> VECTOR_EXTENSION_SHIFT & 7), reg, operand,
                byte);
    else
        x86_vex(form & VECTOR_OPCODE_MASK, reg, source, operand, byte);
}

/* Another mode than the nearest is rare, so it is a detour. That must not fault, and so the
 * instruction has no operand in the program's memory. */
static void emit_rounded(Long form, Int reg, Int source, Operand operand, Int mode)
{
    x86_op_immediate(X86_UNARY, 1, UNARY_TEST, x86_register(mode), 1, 3);
    UChar *const detour = x86_jump_if(IF_UNEQUAL, x86_cursor);
    emit_form(form, reg, source, operand);
    const UChar *const next = x86_cursor;
    linker_swap_cursors();
    x86_aim(detour, x86_cursor);
    set_rounding(mode);
    emit_form(form, reg, source, operand);
    set_rounding(NO_REGISTER);
    x86_jump(next);
    linker_swap_cursors();
}

static Int operate(Value *value, Int target)
{
    Value *const b = value->b;
    if (!b) {
        const Int reg = registers_take(True);
        emit_form(value->number, reg, reg, x86_register(reg));
        return reg;
    }
    compute(value->c);
    compute(value->a);
    compute_prepare(b, value->c ? 0 : value->detail);
    const Int mode = value->c ? registers_use_register(value->c) : NO_REGISTER;
    const Int source = value->a ? registers_use_register(value->a) : NO_REGISTER;
    const Operand operand =
        value->detail ? compute_fetch(b) : x86_register(registers_use_register(b));
    const Int reg = registers_take_result(target, value_is_vector(value));
    if (value->c)
        emit_rounded(value->number, reg, source, operand, mode);
    else
        emit_form(value->number, reg, source, operand);
    return reg;
}

/* The order of the operands decides which of several NaNs comes out: a, then b, then c. */
static Int fuse(Value *value, Int target)
{
    (void)target;
    compute(value->a);
    compute(value->b);
    compute(value->c);
    const Int a = registers_use_register(value->a);
    const Operand b = registers_use(value->b);
    const Operand c = registers_use(value->c);
    const Int reg = registers_take(True);
    x86_load(reg, b);
    x86_vex(value->number, reg, a, c, X86_NO_IMMEDIATE);
    return reg;
}

void emit_extract(Operand target, Int vector, UInt size, UInt lane)
{
    const UInt wide = size == 8 ? VEX_W : 0;
    if (!lane && size >= 4)
        x86_vex(VEX_66 | VEX_0F | 0x7E | wide, vector, NO_REGISTER, target, X86_NO_IMMEDIATE);
    else
        x86_vex(VEX_66 | VEX_0F3A | (size < 4 ? 0x13 + size : 0x16) | wide, vector, NO_REGISTER,
                target, (Int)lane);
}

static Int extract(Value *value, Int target)
{
    compute(value->a);
    Operand source = registers_use(value->a);
    const Int reg = registers_take_result(target, False);
    source.displacement += value->detail * value->size;
    if (source.reg == NO_REGISTER)
        x86_load_extended(reg, 4, source, value->size, False);
    else
        emit_extract(x86_register(reg), source.reg, value->size, value->detail);
    return reg;
}

void emit_vector_init(void)
{
    compute_register_operation(OP_VECTOR, operate);
    compute_register_operation(OP_FUSED, fuse);
    compute_register_operation(OP_EXTRACT, extract);
}
