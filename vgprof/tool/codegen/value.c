#include "tool/codegen/value.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>

Values values;

/* The last that value_zero_extend made from four bytes. VEX asks for it twice in an instruction:
 * for the flags, and for the register. */
static struct {
    const Value *narrow;
    Value *wide;
} last_extension;

void values_clear(void)
{
    values.end = values.first_of_instruction = values.items;
    values.is_declined = False;
    last_extension.narrow = NULL;
}

Value *value_new(Op op, UInt size, UInt detail, Value *a, Value *b)
{
    if (UNLIKELY(values_are_too_many())) {
        tl_assert(values.end < values.items + VALUE_LIMIT);
        values.is_declined = True;
    }
    Value *const value = values.end++;
    *value = (Value){.op = op,
                     .size = size,
                     .width = size == 4 ? 32 : 64,
                     .detail = detail,
                     .hint = NO_REGISTER,
                     .reg = NO_REGISTER,
                     .a = a,
                     .b = b};
    return value;
}

Value *value_decline(void)
{
    values.is_declined = True;
    return value_constant(0);
}

static Value *with_width(Value *value, UInt width)
{
    value->width = VG_MIN(value->width, width);
    return value;
}

Value *value_constant(Long number)
{
    Value *const value = value_new(OP_CONSTANT, 8, 0, NULL, NULL);
    value->number = number;
    return with_width(value, number ? 64 - __builtin_clzll(number) : 0);
}

Value *value_pair(Value *low, Value *high, Value *whole)
{
    Value *const pair = value_new(OP_PAIR, 8, 0, low, high);
    pair->c = whole;
    return pair;
}

static ULong low_bytes(Long number, UInt size)
{
    return (ULong)number << (64 - 8 * size) >> (64 - 8 * size);
}

static Bool is_fresh(const Value *value, Op op)
{
    return value->op == op && value_is_fresh(value);
}

Value *value_low_part(Value *value, UInt size)
{
    while ((is_fresh(value, OP_ZERO_EXTEND) || is_fresh(value, OP_SIGN_EXTEND)) &&
           value->detail >= size)
        value = value->a;
    return value;
}

/* Arithmetic on fewer than four bytes is done on four. */
static Value *arithmetic(Op op, UInt size, UInt detail, Value *a, Value *b)
{
    return value_new(op, VG_MAX(size, 4), detail, value_low_part(a, size), value_low_part(b, size));
}

/* ---- Sums ---- */

static Bool is_scaled(const Value *value, UInt size)
{
    return is_fresh(value, OP_SHIFT) && value->detail == SHIFT_SHL && value->size >= size &&
           value_is_constant(value->b) && value->b->number <= 3;
}

static void add_term(Value *sum, Value *term, UInt scale)
{
    if (!sum->a && !scale) {
        sum->a = term;
    } else {
        sum->b = term;
        sum->detail = scale;
    }
}

/* Adds to a sum that has room for one more register, and with `has_room_for_two` for both. */
static void absorb(Value *sum, Value *term, Bool has_room_for_two)
{
    const Long number = value_signed((Long)((ULong)sum->number + term->number), sum->size);
    if (value_is_constant(term) && x86_fits_32_bits(number)) {
        sum->number = number;
    } else if (is_fresh(term, OP_SUM) && term->size >= sum->size && x86_fits_32_bits(number) &&
               (has_room_for_two || !term->b || (!term->a && !sum->b))) {
        sum->number = number;
        if (term->a)
            add_term(sum, term->a, 0);
        if (term->b)
            add_term(sum, term->b, term->detail);
    } else if (is_scaled(term, sum->size) && !sum->b) {
        add_term(sum, term->a, term->b->number);
    } else {
        add_term(sum, term, 0);
    }
}

Value *value_add(UInt size, Value *a, Value *b)
{
    if (value_is_constant(a) && value_is_constant(b))
        return value_constant((Long)low_bytes((Long)((ULong)a->number + b->number), size));
    if (value_is_constant(a))
        return value_add(size, b, a);
    if (value_is_constant(b) && !low_bytes(b->number, size))
        return a;
    a = value_low_part(a, size);
    b = value_low_part(b, size);
    Value *const sum = value_new(OP_SUM, VG_MAX(size, 4), 0, NULL, NULL);
    const Bool is_offset = value_is_constant(b) && (size < 8 || x86_fits_32_bits(b->number));
    if (is_offset)
        absorb(sum, b, False);
    absorb(sum, a, is_offset);
    if (!is_offset)
        absorb(sum, b, False);
    return sum;
}

Value *value_subtract(UInt size, Value *a, Value *b)
{
    return value_is_constant(b) ? value_add(size, a, value_constant((Long)(0 - (ULong)b->number)))
                                : arithmetic(OP_ALU, size, ALU_SUB, a, b);
}

Value *value_access(Op op, UInt size, Value *address)
{
    Value *const access = value_new(op, 8, 0, NULL, NULL);
    absorb(access, address, True);
    access->size = size;
    return with_width(access, 8 * size);
}

/* ---- Other arithmetic ---- */

Value *value_multiply(UInt size, Value *a, Value *b)
{
    return value_is_constant(a) ? arithmetic(OP_MULTIPLY, size, 0, b, a)
                                : arithmetic(OP_MULTIPLY, size, 0, a, b);
}

static Bool is_shift_by_constant(const Value *value, Shift shift, UInt size)
{
    return is_fresh(value, OP_SHIFT) && value->detail == shift && value->size == size &&
           value_is_constant(value->b);
}

static Value *logic_with_constant(Alu operation, UInt size, Value *a, const Value *constant)
{
    const ULong bits = low_bytes(constant->number, size);
    if (value_is_constant(a)) {
        const ULong other = low_bytes(a->number, size);
        return value_constant((Long)(operation == ALU_AND  ? other & bits
                                     : operation == ALU_OR ? other | bits
                                                           : other ^ bits));
    }
    if (operation != ALU_AND)
        return bits ? NULL : a;
    const ULong possible = a->op == OP_FLOAT_FLAGS ? 0x45 : a->width ? ~0ULL >> (64 - a->width) : 0;
    if (!(possible & ~bits))
        return a;
    if (bits == 0xFF || bits == 0xFFFF || bits == 0xFFFFFFFF)
        return value_zero_extend(a, __builtin_popcountll(bits) / 8);
    return bits ? NULL : value_constant(0);
}

Value *value_logic(Alu operation, UInt size, Value *a, Value *b)
{
    if (value_is_constant(a) && !value_is_constant(b))
        return value_logic(operation, size, b, a);
    if (a == b)
        return operation == ALU_XOR ? value_constant(0) : a;
    Value *const folded = value_is_constant(b) ? logic_with_constant(operation, size, a, b) : NULL;
    if (folded)
        return folded;
    if (operation == ALU_OR && is_shift_by_constant(a, SHIFT_SHR, size))
        return is_shift_by_constant(b, SHIFT_SHL, size) ? value_logic(operation, size, b, a)
                                                        : arithmetic(OP_ALU, size, operation, a, b);
    if (operation == ALU_OR && is_shift_by_constant(a, SHIFT_SHL, size) &&
        is_shift_by_constant(b, SHIFT_SHR, size) && a->a == b->a &&
        a->b->number + b->b->number == 8 * size)
        return value_new(OP_SHIFT, size, SHIFT_ROL, a->a, a->b);
    Value *const result = arithmetic(OP_ALU, size, operation, a, b);
    return with_width(result, operation == ALU_AND ? VG_MIN(result->a->width, result->b->width)
                                                   : VG_MAX(result->a->width, result->b->width));
}

Value *value_mask(Value *a, Long mask)
{
    return value_logic(ALU_AND, (ULong)mask >> 32 ? 8 : 4, a, value_constant(mask));
}

/* As in VEX's own back end, a shift of any size is by a count modulo 64. */
Value *value_shift(Shift shift, UInt size, Value *a, Value *bits)
{
    if (value_is_constant(bits)) {
        const UInt count = bits->number & 63;
        if (!count)
            return a;
        if (value_is_constant(a))
            return value_constant(
                (Long)low_bytes(shift == SHIFT_SHL   ? (Long)((ULong)a->number << count)
                                : shift == SHIFT_SHR ? (Long)(low_bytes(a->number, size) >> count)
                                                     : value_signed(a->number, size) >> count,
                                size));
        bits = count == bits->number ? bits : value_constant(count);
    }
    const Bool is_short = bits->width <= 5;
    if (shift == SHIFT_SHR && size == 8 && is_short && is_fresh(a, OP_ZERO_EXTEND) &&
        a->detail == 4)
        size = 4;
    const UInt done_size = size <= 4 && is_short ? 4 : 8;
    if (shift != SHIFT_SHL && size < done_size)
        a = shift == SHIFT_SHR ? value_zero_extend(a, size) : value_sign_extend(a, size, done_size);
    Value *const result = value_new(OP_SHIFT, done_size, shift, value_low_part(a, done_size), bits);
    if (shift == SHIFT_SHR && value_is_constant(bits))
        result->width = VG_MAX(VG_MIN(result->width, a->width) - bits->number, 0);
    return result;
}

/* ---- Changes of size ---- */

/* VEX does many 32-bit operations in 64 bits, and then drops the upper half. */
static Value *redo_in_32_bits(Value *wide)
{
    if (!value_is_fresh(wide))
        return NULL;
    const Bool is_short_shift = wide->op == OP_SHIFT && wide->b->width <= 5;
    if (wide->op == OP_SUM) {
        Value *const sum = value_new(OP_SUM, 4, wide->detail, wide->a, wide->b);
        sum->number = wide->number;
        return sum;
    }
    if (is_short_shift &&
        (wide->detail == SHIFT_SHL || (wide->detail == SHIFT_SAR && wide->a->op == OP_SIGN_EXTEND &&
                                       wide->a->size == 8 && wide->a->detail == 4)))
        return value_new(OP_SHIFT, 4, wide->detail, value_low_part(wide->a, 4), wide->b);
    return NULL;
}

Value *value_zero_extend(Value *a, UInt from)
{
    if (a->width <= 8 * from)
        return a;
    if (value_is_constant(a))
        return value_constant((Long)low_bytes(a->number, from));
    if (a->op == OP_DEPOSIT && a->size >= from && a->b->width <= 1)
        return a->b;
    if (from == 4 && a == last_extension.narrow &&
        last_extension.wide >= values.first_of_instruction)
        return last_extension.wide;
    Value *wide = from == 4 ? redo_in_32_bits(a) : NULL;
    if (!wide)
        wide =
            with_width(value_new(OP_ZERO_EXTEND, 4, from, value_low_part(a, from), NULL), 8 * from);
    if (from == 4) {
        last_extension.narrow = a;
        last_extension.wide = wide;
    }
    return wide;
}

Value *value_sign_extend(Value *a, UInt from, UInt size)
{
    if (value_is_constant(a))
        return value_constant((Long)low_bytes(value_signed(a->number, from), size));
    if (a->width < 8 * from || from >= size)
        return a;
    return value_new(OP_SIGN_EXTEND, VG_MAX(size, 4), from, value_low_part(a, from), NULL);
}

Value *value_deposit(Value *whole, Value *part, UInt offset, UInt size)
{
    if (!offset && whole->width <= 8 * size)
        return value_zero_extend(part, size);
    if (!offset && size <= 2) {
        Value *const result = value_new(OP_DEPOSIT, size, 0, whole, value_low_part(part, size));
        return with_width(result, whole->width);
    }
    Value *const bits = value_constant(8L * offset);
    Value *const others = value_constant((Long) ~(low_bytes(-1, size) << 8 * offset));
    return value_logic(ALU_OR, 8, value_logic(ALU_AND, 8, whole, others),
                       value_shift(SHIFT_SHL, 8, value_zero_extend(part, size), bits));
}

/* ---- Conditions ---- */

Value *value_select(Value *condition, Value *if_true, Value *if_false)
{
    if (value_is_constant(condition) || if_true == if_false)
        return condition->number ? if_true : if_false;
    Value *const result =
        value_new(OP_SELECT, value_is_vector(if_true) ? VECTOR_SIZE : 8, 0, if_true, if_false);
    result->c = condition;
    return with_width(result, VG_MAX(if_true->width, if_false->width));
}

Value *value_select_likely(Value *condition, Value *if_true, Value *if_false)
{
    Value *const result = value_select(condition, if_true, if_false);
    if (result != if_true && result != if_false && !value_is_vector(result))
        result->detail = True;
    return result;
}

Value *value_test(Condition condition, UInt size, Value *a, Value *mask)
{
    if (!mask && is_fresh(a, OP_ALU) && a->detail == ALU_AND && a->size >= size)
        return value_test(condition, size, a->a, a->b);
    return with_width(value_new(OP_TEST, size, condition, value_low_part(a, size), mask), 1);
}

Value *value_compare(Condition condition, UInt size, Value *a, Value *b)
{
    static const UChar mirrored[] = {
        [IF_BELOW] = IF_ABOVE,         [IF_NOT_BELOW] = IF_NOT_ABOVE,  [IF_EQUAL] = IF_EQUAL,
        [IF_ABOVE] = IF_BELOW,         [IF_NOT_ABOVE] = IF_NOT_BELOW,  [IF_UNEQUAL] = IF_UNEQUAL,
        [IF_LESS] = IF_GREATER,        [IF_NOT_LESS] = IF_NOT_GREATER, [IF_GREATER] = IF_LESS,
        [IF_NOT_GREATER] = IF_NOT_LESS};
    if (value_is_constant(a) && value_is_constant(b) && condition / 2 == IF_EQUAL / 2)
        return value_constant(!low_bytes(a->number ^ b->number, size) == (condition == IF_EQUAL));
    if (value_is_constant(b) && !low_bytes(b->number, size))
        return value_test(condition, size, a, NULL);
    const Bool prefers_mirror = !value_is_constant(b) && (value_is_constant(a) || a->op == OP_LOAD);
    if (prefers_mirror && mirrored[condition] && (value_is_constant(a) || b->op != OP_LOAD))
        return value_compare(mirrored[condition], size, b, a);
    return with_width(
        value_new(OP_COMPARE, size, condition, value_low_part(a, size), value_low_part(b, size)),
        1);
}

Value *value_not(Value *condition)
{
    if (!value_is_condition(condition))
        return value_logic(ALU_XOR, 4, condition, value_constant(1));
    return with_width(value_new(condition->op, condition->size, condition->detail ^ 1, condition->a,
                                condition->b),
                      1);
}
