#include "tool/codegen/flags.h"

#include <pub_tool_libcbase.h>

#include "tool/codegen/words.h"

typedef struct {
    ThunkFamily family;
    UInt size;
    Value *first;
    Value *second;
    Value *extra;
} Thunk;

static Value *all_flags; /* of the thunk as it is now, if they have been asked for */
static const Value *last_kind_put;
static Thunk last_operation; /* with its result for `extra` */

/* What the IR last wrote to each word of the thunk, before flags_put left any of it out. */
static const Value *written[WORD_THUNK_EXTRA - WORD_THUNK_KIND + 1];

void flags_clear(void)
{
    VG_(memset)(written, 0, sizeof written);
    all_flags = NULL;
    last_kind_put = NULL;
    last_operation.family = THUNK_OTHER;
}

/* ---- Writing the thunk ---- */

static Bool is_used(ThunkFamily family, Int word)
{
    return thunk_uses(family, word * (Int)sizeof(ULong));
}

static Long constant_in(ULong packed)
{
    return (Int)packed >> FLAGS_CONSTANT_SHIFT;
}

void flags_unpack(Registers *registers)
{
    if (registers->guest_CC_OP & FLAGS_PACKED) {
        registers->guest_CC_DEP2 = constant_in(registers->guest_CC_OP);
        registers->guest_CC_OP &= FLAGS_PACKED - 1;
    }
}

/* Tells whether the second operand could go into the kind. */
static Bool pack(ULong kind, Value *second)
{
    const Long constant = value_signed(second->number, thunk_size_of(kind));
    const UInt packed = kind | FLAGS_PACKED | (ULong)constant << FLAGS_CONSTANT_SHIFT;
    if (!flags_may_pack(kind) || !value_is_constant(second) || constant_in(packed) != constant)
        return False;
    words_put_again(WORD_THUNK_KIND, value_constant(packed));
    words_kill(WORD_THUNK_SECOND, second);
    return True;
}

void flags_put(Int word, Value *value)
{
    all_flags = NULL;
    written[word - WORD_THUNK_KIND] = value;
    if (word == WORD_THUNK_KIND) {
        last_kind_put = values.end;
        words_put(word, value);
        for (Int other = WORD_THUNK_SECOND; value_is_constant(value) && other <= WORD_THUNK_EXTRA;
             other++)
            if (!is_used(thunk_family_of(value->number), other))
                words_kill(other, value);
        return;
    }
    const Value *const kind =
        last_kind_put >= values.first_of_instruction ? words_get(WORD_THUNK_KIND) : NULL;
    const ThunkFamily family =
        kind && value_is_constant(kind) ? thunk_family_of(kind->number) : THUNK_OTHER;
    if (!is_used(family, word))
        return;
    const Bool is_operand = word != WORD_THUNK_EXTRA && family != THUNK_COPY && family <= THUNK_SHR;
    Value *const stored = is_operand ? value_low_part(value, thunk_size_of(kind->number)) : value;
    if (word == WORD_THUNK_SECOND && family != THUNK_OTHER && pack(kind->number, stored))
        return;
    const Bool was_kept = stored->is_kept;
    words_put(word, stored);
    stored->is_kept = was_kept;
}

void flags_note_result(ThunkFamily family, UInt size, Value *a, Value *b, Value *result)
{
    last_operation =
        (Thunk){family, size, value_low_part(a, size), value_low_part(b, size), result};
}

/* ---- Conditions ---- */

static Bool is_same(const Value *a, const Value *b, UInt size)
{
    return a == b || (value_is_constant(a) && value_is_constant(b) &&
                      !value_signed(a->number ^ b->number, size));
}

/* NULL unless the instruction has put it in a register. */
static Value *kept_result(const Thunk *thunk)
{
    const Thunk *const last = &last_operation;
    const Bool matches = last->family == thunk->family && last->size == thunk->size &&
                         is_same(last->first, thunk->first, thunk->size) &&
                         is_same(last->second, thunk->second, thunk->size);
    return matches && last->extra->is_kept ? last->extra : NULL;
}

static Value *test_bits(Value *bits, UInt mask)
{
    return value_test(IF_UNEQUAL, mask > 0xFF ? 4 : 1, bits, value_constant(mask));
}

/* `condition` is one of the even ones, here and below. */
static Value *condition_in_bits(Condition condition, Value *bits)
{
    static const UShort masks[] = {
        [IF_OVERFLOW] = FLAG_OVERFLOW, [IF_BELOW] = FLAG_CARRY,
        [IF_EQUAL] = FLAG_ZERO,        [IF_NOT_ABOVE] = FLAG_CARRY | FLAG_ZERO,
        [IF_SIGN] = FLAG_SIGN,         [IF_PARITY] = FLAG_PARITY};
    if (bits->op == OP_FLOAT_FLAGS && condition != IF_OVERFLOW && condition != IF_SIGN &&
        condition < IF_LESS) {
        Value *const comparison = value_new(OP_COMPARE_FLOATS, 8, condition, bits->a, bits->b);
        comparison->width = 1;
        return comparison;
    }
    if (condition < IF_LESS)
        return test_bits(bits, masks[condition]);
    Value *const overflow_at_sign =
        value_mask(value_shift(SHIFT_SHR, 4, bits, value_constant(4)), FLAG_SIGN);
    return test_bits(value_logic(ALU_XOR, 4, overflow_at_sign, bits),
                     condition == IF_LESS ? FLAG_SIGN : FLAG_SIGN | FLAG_ZERO);
}

static Bool needs_only_result(Condition condition)
{
    return condition == IF_EQUAL || condition == IF_SIGN || condition == IF_PARITY;
}

/* VEX keeps the second operand of these with the old carry mixed in. */
static Value *carry_with_carry(const Thunk *thunk)
{
    const UInt size = thunk->size;
    Value *const old = value_mask(thunk->extra, FLAG_CARRY);
    Value *const second = value_logic(ALU_XOR, size, thunk->second, old);
    const Bool adds = thunk->family == THUNK_ADC;
    Value *const left =
        adds ? value_add(size, value_add(size, thunk->first, second), old) : thunk->first;
    Value *const right = adds ? thunk->first : second;
    return value_select(old, value_compare(IF_NOT_ABOVE, size, left, right),
                        value_compare(IF_BELOW, size, left, right));
}

static Value *product_overflows(const Thunk *thunk)
{
    const Bool is_signed = thunk->family == THUNK_SMUL;
    Value *const a = is_signed ? value_sign_extend(thunk->first, thunk->size, 8)
                               : value_zero_extend(thunk->first, thunk->size);
    Value *const b = is_signed ? value_sign_extend(thunk->second, thunk->size, 8)
                               : value_zero_extend(thunk->second, thunk->size);
    Value *const low = value_multiply(8, a, b);
    if (thunk->size < 8)
        return value_compare(IF_UNEQUAL, 8, low,
                             is_signed ? value_sign_extend(low, thunk->size, 8)
                                       : value_zero_extend(low, thunk->size));
    return value_compare(
        IF_UNEQUAL, 8, value_new(OP_MULTIPLY_HIGH, 8, is_signed ? UNARY_IMUL : UNARY_MUL, a, b),
        is_signed ? value_shift(SHIFT_SAR, 8, low, value_constant(63)) : value_constant(0));
}

static Value *condition_of_sum(Condition condition, const Thunk *thunk)
{
    Value *const kept = kept_result(thunk);
    if (thunk->family == THUNK_SUB && !(kept && needs_only_result(condition)))
        return value_compare(condition, thunk->size, thunk->first, thunk->second);
    Value *const result = kept ? kept : value_add(thunk->size, thunk->first, thunk->second);
    if (condition == IF_BELOW)
        return value_compare(IF_BELOW, thunk->size, result, thunk->second);
    return needs_only_result(condition) ? value_test(condition, thunk->size, result, NULL) : NULL;
}

/* NULL where that would take more than OP_FLAGS does. */
static Value *condition_of(Condition condition, const Thunk *thunk)
{
    const UInt size = thunk->size;
    const Bool is_carry = condition == IF_BELOW;
    const Bool is_in_first =
        thunk->family >= THUNK_INC && thunk->family <= THUNK_SHR && needs_only_result(condition);
    if (is_in_first || thunk->family == THUNK_LOGIC)
        return is_carry ? value_constant(0) : value_test(condition, size, thunk->first, NULL);
    switch (thunk->family) {
    case THUNK_COPY:
        return condition_in_bits(condition, thunk->first);
    case THUNK_ADD:
    case THUNK_SUB:
        return condition_of_sum(condition, thunk);
    case THUNK_ADC:
    case THUNK_SBB:
        return is_carry ? carry_with_carry(thunk) : NULL;
    case THUNK_INC:
    case THUNK_DEC: {
        Value *const step = value_constant(thunk->family == THUNK_DEC ? 1 : -1);
        return is_carry ? value_mask(thunk->extra, FLAG_CARRY)
               : condition == IF_NOT_ABOVE
                   ? NULL
                   : value_compare(condition, size, value_add(size, thunk->first, step), step);
    }
    case THUNK_SHL:
        return is_carry ? value_test(IF_SIGN, size, thunk->second, NULL) : NULL;
    case THUNK_SHR:
        return is_carry ? value_mask(thunk->second, 1) : NULL;
    case THUNK_UMUL:
    case THUNK_SMUL:
        return is_carry || condition == IF_OVERFLOW ? product_overflows(thunk) : NULL;
    case THUNK_ANDN:
    case THUNK_BLSI:
    case THUNK_BLSR:
        return condition == IF_EQUAL || condition == IF_SIGN
                   ? value_test(condition, size, thunk->first, NULL)
                   : NULL;
    default:
        return NULL;
    }
}

/* ---- All the flags ---- */

/* A rotation sets two flags, and keeps the others in the thunk. */
static Value *flags_of_rotation(const Thunk *thunk)
{
    const Long top = 8L * thunk->size - 1;
    Value *const highest = value_shift(SHIFT_SHR, 8, thunk->first, value_constant(top));
    Value *const other = value_shift(SHIFT_SHR, 8, thunk->first,
                                     value_constant(thunk->family == THUNK_ROL ? 0 : top - 1));
    Value *const carry = value_mask(thunk->family == THUNK_ROL ? other : highest, 1);
    Value *const overflow =
        value_shift(SHIFT_SHL, 4, value_mask(value_logic(ALU_XOR, 4, highest, other), 1),
                    value_constant(__builtin_ctz(FLAG_OVERFLOW)));
    Value *const kept = value_mask(thunk->extra, ALL_FLAGS & ~(FLAG_CARRY | FLAG_OVERFLOW));
    return value_logic(ALU_OR, 4, kept, value_logic(ALU_OR, 4, carry, overflow));
}

static Value *flags_of(const Thunk *thunk)
{
    if (thunk->family == THUNK_COPY)
        return value_mask(thunk->first, ALL_FLAGS);
    if (thunk->family == THUNK_ROL || thunk->family == THUNK_ROR)
        return flags_of_rotation(thunk);
    if (!all_flags) {
        all_flags = value_new(OP_FLAGS, 4, 0, NULL, NULL);
        words_expose();
    }
    return all_flags;
}

/* Flat IR does not read back a word that it has written, but uses the same value again. */
static Bool is_as_written(const Value *operand, Int word)
{
    const Value *const value = written[word - WORD_THUNK_KIND];
    return value && (value == operand || (value_is_constant(value) && value_is_constant(operand) &&
                                          value->number == operand->number));
}

/* A call stands before its instruction changes the thunk. */
static Bool is_current(Value *const *operands)
{
    for (Int word = WORD_THUNK_KIND; word <= WORD_THUNK_EXTRA; word++)
        if (operands[word - WORD_THUNK_KIND] != words_get(word) &&
            !is_as_written(operands[word - WORD_THUNK_KIND], word))
            return False;
    return True;
}

Value *flags_call(const HChar *name, Value *const *arguments)
{
    static const HChar prefix[] = "amd64g_calculate_";
    if (!VG_STREQN(sizeof prefix - 1, name, prefix))
        return NULL;
    name += sizeof prefix - 1;
    const Bool has_condition = VG_STREQ(name, "condition");
    const Bool wants_all = !has_condition && VG_STREQ(name, "rflags_all");
    Value *const *const operands = arguments + has_condition;
    if (!(has_condition || wants_all || VG_STREQ(name, "rflags_c")))
        return NULL;
    if (!is_current(operands))
        return value_decline();
    const Value *const kind = words_get(WORD_THUNK_KIND);
    const Thunk thunk = {value_is_constant(kind) ? thunk_family_of(kind->number) : THUNK_OTHER,
                         thunk_size_of(kind->number), words_get(WORD_THUNK_FIRST),
                         words_get(WORD_THUNK_SECOND), words_get(WORD_THUNK_EXTRA)};
    if (wants_all)
        return flags_of(&thunk);
    const ULong asked = has_condition ? (ULong)arguments[0]->number : IF_BELOW;
    if (has_condition && (!value_is_constant(arguments[0]) || asked > IF_GREATER))
        return value_decline();
    Value *holds = condition_of(asked & ~1, &thunk);
    if (!holds)
        holds = asked / 2 == IF_BELOW / 2 ? value_mask(flags_of(&thunk), FLAG_CARRY)
                                          : condition_in_bits(asked & ~1, flags_of(&thunk));
    return asked & 1 ? value_not(holds) : holds;
}
