#include "tool/codegen/x86.h"

#include <pub_tool_libcbase.h>

typedef Int Int32 __attribute__((aligned(1)));
typedef ULong Int64 __attribute__((aligned(1)));

enum { REX = 0x40, REX_W = 8, REX_R = 4, REX_X = 2, REX_B = 1 };

UChar *x86_cursor;

void x86_bytes(const HChar *bytes, UInt count)
{
    for (UInt i = 0; i < count; i++)
        *x86_cursor++ = bytes[i];
}

static Bool is_extended(Int reg)
{
    return reg != NO_REGISTER && (reg & 8);
}

static UInt rex_bits(Int reg, Operand operand)
{
    return is_extended(reg) * REX_R | is_extended(operand.index) * REX_X |
           (is_extended(operand.reg) || is_extended(operand.base)) * REX_B;
}

/* Writes the bytes from ModRM on. It may scribble on the four after them. */
static inline void finish(UChar *at, Int reg, Operand operand, UInt immediate_size, Int immediate)
{
    const UInt field = (reg & 7) << 3;
    const UInt index =
        operand.index == NO_REGISTER ? RSP << 3 : operand.scale << 6 | (operand.index & 7) << 3;
    Int displacement = operand.displacement;
    UInt displacement_size = sizeof(Int32);
    if (operand.reg != NO_REGISTER) {
        *at++ = 0xC0 | field | (operand.reg & 7);
        displacement_size = 0;
    } else if (operand.base != NO_REGISTER) {
        const UInt base = operand.base & 7;
        const UInt mode = !displacement && base != RBP         ? 0
                          : displacement == (Char)displacement ? 1
                                                               : 2;
        const Bool has_sib = operand.index != NO_REGISTER || base == RSP;
        *at++ = mode << 6 | field | (has_sib ? RSP : base);
        if (has_sib)
            *at++ = index | base;
        displacement_size = mode * mode;
    } else {
        const Long distance = displacement - (Long)(at + 1 + sizeof(Int32) + immediate_size);
        if (operand.index == NO_REGISTER && x86_fits_32_bits(distance)) {
            *at++ = field | RBP;
            displacement = (Int)distance;
        } else {
            *at++ = field | RSP;
            *at++ = index | RBP;
        }
    }
    *(Int32 *)at = displacement;
    at += displacement_size;
    *(Int32 *)at = immediate;
    x86_cursor = at + immediate_size;
}

/* Without a prefix, the byte registers 4 to 7 would be %ah to %bh. */
void x86_op_immediate(UInt opcode, UInt size, Int reg, Operand operand, UInt immediate_size,
                      Int immediate)
{
    UChar *at = x86_cursor;
    if (UNLIKELY(opcode & X86_LOCK))
        *at++ = 0xF0;
    if (UNLIKELY(size == 2))
        *at++ = 0x66;
    if (UNLIKELY(opcode & X86_F3))
        *at++ = 0xF3;
    const UInt rex = rex_bits(reg, operand) | (size == 8) * REX_W;
    if (rex || (size == 1 && reg >= RSP) ||
        ((size == 1 || opcode & X86_BYTE_OPERAND) && operand.reg >= RSP))
        *at++ = REX | rex;
    if (opcode & X86_0F)
        *at++ = 0x0F;
    *at++ = opcode - (size == 1);
    finish(at, reg, operand, immediate_size, immediate);
}

void x86_op(UInt opcode, UInt size, Int reg, Operand operand)
{
    x86_op_immediate(opcode, size, reg, operand, 0, 0);
}

void x86_vex(UInt opcode, Int reg, Int source, Operand operand, Int immediate)
{
    UChar *at = x86_cursor;
    const UInt rex = rex_bits(reg, operand);
    const UInt map = opcode >> 8 & 3;
    const UInt last = (~(source == NO_REGISTER ? 0 : source) & 15) << 3 | (opcode >> 10 & 3);
    if (map == 1 && !(opcode & VEX_W) && !(rex & ~REX_R)) {
        *at++ = 0xC5;
        *at++ = (rex ? 0 : 0x80) | last;
    } else {
        *at++ = 0xC4;
        *at++ = (~rex & 7) << 5 | map;
        *at++ = (opcode & VEX_W ? 0x80 : 0) | last;
    }
    *at++ = opcode;
    finish(at, reg, operand, immediate != X86_NO_IMMEDIATE, immediate);
}

/* ---- Moves ---- */

void x86_load(Int reg, Operand source)
{
    if (source.reg == reg)
        return;
    if (reg >= XMM0)
        x86_vex(VEX_0F | 0x10, reg, NO_REGISTER, source, X86_NO_IMMEDIATE);
    else
        x86_op(X86_LOAD, 8, reg, source);
}

void x86_store(Operand target, Int reg)
{
    if (reg >= XMM0)
        x86_vex(VEX_0F | 0x11, reg, NO_REGISTER, target, X86_NO_IMMEDIATE);
    else
        x86_op(X86_STORE, 8, reg, target);
}

void x86_load_constant(Int reg, ULong constant)
{
    const Bool is_wide = constant >> 32 != 0;
    if (is_wide && x86_fits_32_bits((Long)constant)) {
        x86_store_constant(x86_register(reg), 8, (Int)constant);
        return;
    }
    UChar *at = x86_cursor;
    if (is_wide || is_extended(reg))
        *at++ = REX | is_wide * REX_W | is_extended(reg) * REX_B;
    *at++ = 0xB8 | (reg & 7);
    *(Int64 *)at = constant;
    x86_cursor = at + (is_wide ? 8 : 4);
}

void x86_load_extended(Int reg, UInt size, Operand source, UInt source_size, Bool is_signed)
{
    if (source_size == 8)
        x86_load(reg, source);
    else if (source_size == 4)
        x86_op(is_signed ? 0x63 : X86_LOAD, is_signed ? 8 : 4, reg, source);
    else
        x86_op(X86_0F | (is_signed ? 0xBE : 0xB6) | (source_size == 2 ? 1 : X86_BYTE_OPERAND),
               is_signed ? size : 4, reg, source);
}

void x86_store_constant(Operand target, UInt size, Int constant)
{
    x86_op_immediate(0xC7, size, 0, target, VG_MIN(size, 4), constant);
}

void x86_set_if(Condition condition, Int reg)
{
    x86_op(X86_0F | X86_BYTE_OPERAND | 0x90 | condition, 4, 0, x86_register(reg));
}

/* ---- Arithmetic ---- */

void x86_alu(Alu operation, UInt size, Int reg, Operand source)
{
    x86_op(operation << 3 | 3, size, reg, source);
}

void x86_alu_into(Alu operation, UInt size, Operand target, Int reg)
{
    x86_op(operation << 3 | 1, size, reg, target);
}

void x86_alu_constant(Alu operation, UInt size, Operand target, Int constant)
{
    if (size > 1 && constant == (Char)constant)
        x86_op_immediate(0x83, size, operation, target, 1, constant);
    else
        x86_op_immediate(0x81, size, operation, target, VG_MIN(size, 4), constant);
}

void x86_shift(Shift shift, UInt size, Int reg, UInt bits)
{
    x86_op_immediate(X86_SHIFT, size, shift, x86_register(reg), 1, (Int)bits);
}

/* ---- Branches ---- */

const UChar *x86_align(void)
{
    return x86_cursor = (UChar *)VG_ROUNDUP(x86_cursor, 32);
}

void x86_return(void)
{
    *x86_cursor++ = 0xC3;
}

void x86_aim(UChar *displacement, const void *target)
{
    *(Int32 *)displacement = (Int)((const UChar *)target - (displacement + sizeof(Int32)));
}

static UChar *branch(UChar opcode, const void *target)
{
    UChar *const displacement = x86_cursor + 1;
    *x86_cursor = opcode;
    x86_aim(displacement, target);
    x86_cursor = displacement + sizeof(Int32);
    return displacement;
}

UChar *x86_jump(const void *target)
{
    return branch(X86_JUMP_OPCODE, target);
}

UChar *x86_jump_if(Condition condition, const void *target)
{
    *x86_cursor++ = 0x0F;
    return branch(0x80 | condition, target);
}

UChar *x86_call(const void *target)
{
    return branch(0xE8, target);
}
