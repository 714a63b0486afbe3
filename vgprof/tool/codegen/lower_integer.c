#include "config.h"

#include "tool/codegen/lower_integer.h"

#include "tool/codegen/flags.h"

enum { OPCODE_TZCNT = X86_F3 | X86_0F | 0xBC, OPCODE_LZCNT = X86_F3 | X86_0F | 0xBD };

/* VEX lists most operations for 1, 2, 4 and 8 bytes in a row. */
#define ALL_SIZES(name) Iop_##name##8 ... Iop_##name##64
#define SIZE_OF(name) (1U << (operation - Iop_##name##8))

static Value *shifted(Shift shift, UInt size, Value *a, UInt bits)
{
    return value_shift(shift, size, a, value_constant(bits));
}

static Value *count_bits(UInt opcode, UInt size, Value *a)
{
    Value *const count = value_new(OP_COUNT_BITS, size, 0, a, NULL);
    count->number = opcode;
    count->width = 7;
    return count;
}

Value *lower_integer_unary(IROp operation, Value *operand)
{
    Value *const a = lower_whole(operand);
    const Bool is_pair = operand->op == OP_PAIR;
    switch (operation) {
    case Iop_64to32:
    case Iop_128to64:
        return is_pair ? operand->a : a;
    case Iop_64HIto32:
    case Iop_128HIto64:
        return is_pair ? operand->b : shifted(SHIFT_SHR, 8, a, 32);
    case Iop_64to16:
    case Iop_64to8:
    case Iop_32to16:
    case Iop_32to8:
    case Iop_16to8:
    case Iop_1Uto8:
    case Iop_1Uto32:
    case Iop_1Uto64:
        return a;
    case Iop_32HIto16:
        return shifted(SHIFT_SHR, 4, a, 16);
    case Iop_16HIto8:
        return shifted(SHIFT_SHR, 4, a, 8);
    case Iop_64to1:
    case Iop_32to1:
        return value_mask(a, 1);
    case Iop_Not1:
        return value_not(a);
    case Iop_8Uto16:
    case Iop_8Uto32:
    case Iop_8Uto64:
        return value_zero_extend(a, 1);
    case Iop_16Uto32:
    case Iop_16Uto64:
        return value_zero_extend(a, 2);
    case Iop_32Uto64:
        return value_zero_extend(a, 4);
    case Iop_8Sto16:
    case Iop_8Sto32:
        return value_sign_extend(a, 1, 4);
    case Iop_8Sto64:
        return value_sign_extend(a, 1, 8);
    case Iop_16Sto32:
        return value_sign_extend(a, 2, 4);
    case Iop_16Sto64:
        return value_sign_extend(a, 2, 8);
    case Iop_32Sto64:
        return value_sign_extend(a, 4, 8);
    case ALL_SIZES(Not):
        return value_logic(ALU_XOR, SIZE_OF(Not), a, value_constant(-1));
#if HAVE_DECL_IOP_CLZ64
    case Iop_Clz64:
#endif
    case Iop_ClzNat64:
        return count_bits(OPCODE_LZCNT, 8, a);
#if HAVE_DECL_IOP_CTZ64
    case Iop_Ctz64:
#endif
    case Iop_CtzNat64:
        return count_bits(OPCODE_TZCNT, 8, a);
#if HAVE_DECL_IOP_CTZ32
    case Iop_Ctz32:
#endif
    case Iop_CtzNat32:
        return count_bits(OPCODE_TZCNT, 4, a);
    default:
        return NULL;
    }
}

static Value *concatenate(UInt half_size, Value *high, Value *low)
{
    const UInt size = half_size < 4 ? 4 : 8;
    return value_logic(ALU_OR, size, shifted(SHIFT_SHL, size, high, 8 * half_size),
                       value_zero_extend(low, half_size));
}

static Value *multiply_widening(UInt size, Bool is_signed, Value *a, Value *b)
{
    if (size == 8)
        return value_pair(value_multiply(8, a, b),
                          value_new(OP_MULTIPLY_HIGH, 8, is_signed ? UNARY_IMUL : UNARY_MUL, a, b),
                          NULL);
    return is_signed
               ? value_multiply(8, value_sign_extend(a, size, 8), value_sign_extend(b, size, 8))
               : value_multiply(8, value_zero_extend(a, size), value_zero_extend(b, size));
}

static Value *divide(UInt size, Unary instruction, Value *dividend, Value *divisor)
{
    Value *const high = lower_whole(lower_integer_unary(Iop_64HIto32, dividend));
    Value *const low = lower_whole(lower_integer_unary(Iop_64to32, dividend));
    Value *const quotient = value_new(OP_DIVIDE, size, instruction, high, low);
    quotient->c = divisor;
    Value *const remainder = value_new(OP_REMAINDER, size, 0, NULL, NULL);
    return value_pair(quotient, remainder, size == 8 ? NULL : concatenate(4, remainder, quotient));
}

static Value *add_or_subtract(ThunkFamily family, UInt size, Value *a, Value *b)
{
    Value *const result = family == THUNK_ADD ? value_add(size, a, b) : value_subtract(size, a, b);
    flags_note_result(family, size, a, b, result);
    return result;
}

Value *lower_integer_binary(IROp operation, Value *first, Value *b)
{
    Value *const a = lower_whole(first);
    b = lower_whole(b);
    switch (operation) {
    case ALL_SIZES(Add):
        return add_or_subtract(THUNK_ADD, SIZE_OF(Add), a, b);
    case ALL_SIZES(Sub):
        return add_or_subtract(THUNK_SUB, SIZE_OF(Sub), a, b);
    case ALL_SIZES(Mul):
        return value_multiply(SIZE_OF(Mul), a, b);
    case ALL_SIZES(Or):
        return value_logic(ALU_OR, SIZE_OF(Or), a, b);
    case ALL_SIZES(And):
        return value_logic(ALU_AND, SIZE_OF(And), a, b);
    case ALL_SIZES(Xor):
        return value_logic(ALU_XOR, SIZE_OF(Xor), a, b);
    case Iop_Or1:
        return value_logic(ALU_OR, 4, a, b);
    case Iop_And1:
        return value_logic(ALU_AND, 4, a, b);
    case ALL_SIZES(Shl):
        return value_shift(SHIFT_SHL, SIZE_OF(Shl), a, b);
    case ALL_SIZES(Shr):
        return value_shift(SHIFT_SHR, SIZE_OF(Shr), a, b);
    case ALL_SIZES(Sar):
        return value_shift(SHIFT_SAR, SIZE_OF(Sar), a, b);
    case ALL_SIZES(CmpEQ):
        return value_compare(IF_EQUAL, SIZE_OF(CmpEQ), a, b);
    case ALL_SIZES(CasCmpEQ):
        return value_compare(IF_EQUAL, SIZE_OF(CasCmpEQ), a, b);
    case ALL_SIZES(CmpNE):
        return value_compare(IF_UNEQUAL, SIZE_OF(CmpNE), a, b);
    case ALL_SIZES(CasCmpNE):
        return value_compare(IF_UNEQUAL, SIZE_OF(CasCmpNE), a, b);
    case ALL_SIZES(ExpCmpNE):
        return value_compare(IF_UNEQUAL, SIZE_OF(ExpCmpNE), a, b);
    case Iop_CmpLT32S:
    case Iop_CmpLT64S:
        return value_compare(IF_LESS, operation == Iop_CmpLT32S ? 4 : 8, a, b);
    case Iop_CmpLE32S:
    case Iop_CmpLE64S:
        return value_compare(IF_NOT_GREATER, operation == Iop_CmpLE32S ? 4 : 8, a, b);
    case Iop_CmpLT32U:
    case Iop_CmpLT64U:
        return value_compare(IF_BELOW, operation == Iop_CmpLT32U ? 4 : 8, a, b);
    case Iop_CmpLE32U:
    case Iop_CmpLE64U:
        return value_compare(IF_NOT_ABOVE, operation == Iop_CmpLE32U ? 4 : 8, a, b);
    case ALL_SIZES(MullS):
        return multiply_widening(SIZE_OF(MullS), True, a, b);
    case ALL_SIZES(MullU):
        return multiply_widening(SIZE_OF(MullU), False, a, b);
    case Iop_8HLto16:
        return concatenate(1, a, b);
    case Iop_16HLto32:
        return concatenate(2, a, b);
    case Iop_32HLto64:
        return value_pair(b, a, concatenate(4, a, b));
    case Iop_64HLto128:
        return value_pair(b, a, NULL);
    case Iop_DivModU64to32:
    case Iop_DivModU128to64:
        return divide(operation == Iop_DivModU64to32 ? 4 : 8, UNARY_DIV, first, b);
    case Iop_DivModS64to32:
    case Iop_DivModS128to64:
        return divide(operation == Iop_DivModS64to32 ? 4 : 8, UNARY_IDIV, first, b);
    default:
        return NULL;
    }
}
