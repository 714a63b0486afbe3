#include "tool/codegen/lower_vector.h"

#include "tool/codegen/lanes.h"
#include "tool/codegen/lower_integer.h"

enum { SINGLE = VEX_F3 | VEX_0F, DOUBLE = VEX_F2 | VEX_0F, PACKED = VEX_66 | VEX_0F };

typedef struct {
    Long form; /* 0 if the operation is not in the table */
    UChar memory_size;
    Bool is_swapped;
} Row;

static Row row_for(IROp operation)
{
    switch (operation) {
#define WHOLE(name, opcode)                                                                        \
    case Iop_##name:                                                                               \
        return (Row){opcode, VECTOR_SIZE, False};
#define BOTH(name, wide_name, opcode)                                                              \
    case Iop_##wide_name:                                                                          \
        WHOLE(name, opcode)
#define SWAPPED(name, opcode)                                                                      \
    case Iop_##name:                                                                               \
        return (Row){opcode, VECTOR_SIZE, True};
#define LOWEST(name, opcode, bytes)                                                                \
    case Iop_##name:                                                                               \
        return (Row){opcode, bytes, False};
#include "tool/codegen/vector_operations.def"
    default:
        return (Row){0};
    }
}

static Bool is_wide(const Value *value)
{
    return value->op == OP_PAIR && !value->c;
}

static Value *from_row(IROp operation, const Row *row, Value *a, Value *b)
{
    if (is_wide(a))
        return value_pair(from_row(operation, row, a->a, b->a),
                          from_row(operation, row, a->b, b->b), NULL);
    if (a == b && (operation == Iop_XorV128 || operation == Iop_XorV256))
        return lanes_constant(0);
    return row->is_swapped ? lanes_operation(row->form, row->memory_size, b, a)
                           : lanes_operation(row->form, row->memory_size, a, b);
}

static Value *binary(IROp operation, Value *a, Value *b)
{
    const Row row = row_for(operation);
    return from_row(operation, &row, a, b);
}

/* An instruction with one source. `rounding` may be NULL. */
static Value *unary(Long form, Value *a, Value *rounding)
{
    if (is_wide(a))
        return value_pair(unary(form, a->a, rounding), unary(form, a->b, rounding), NULL);
    Value *const result = lanes_operation(form, VECTOR_SIZE, NULL, a);
    result->c = rounding;
    return result;
}

static Value *on_lowest(Long form, Value *a, Value *rounding)
{
    Value *const result = lanes_operation(form, 0, a, a);
    result->c = rounding;
    return result;
}

static Value *with_integer_result(Value *result, UInt size, UInt width)
{
    result->size = size;
    result->width = width;
    return result;
}

static Value *invert(Value *a)
{
    Value *const ones = lanes_constant(0xFFFF);
    return binary(Iop_XorV128, a, is_wide(a) ? value_pair(ones, ones, NULL) : ones);
}

/* ---- Shifts and permutations ---- */

typedef enum { BY_16, BY_32, BY_64 } LaneSize;
typedef enum { RIGHT = 2, ARITHMETIC = 4, LEFT = 6 } Direction;

static Value *shift(Direction direction, LaneSize lanes, Value *a, Value *bits)
{
    if (is_wide(a))
        return value_pair(shift(direction, lanes, a->a, bits), shift(direction, lanes, a->b, bits),
                          NULL);
    if (value_is_constant(bits))
        return lanes_operation(PACKED | (0x71 + lanes) | VECTOR_IS_SHIFT |
                                   direction << VECTOR_EXTENSION_SHIFT | WITH(bits->number & 0xFF),
                               0, NULL, a);
    return lanes_operation(PACKED | (0xC1 + 8 * direction + lanes), 0, a,
                           lanes_from_integer(value_zero_extend(bits, 1), 4));
}

/* The host has no such shift, but VEX uses it only to spread the sign. */
static Value *spread_sign(IROp comparison, UInt lane_bits, Value *a, const Value *bits)
{
    const Bool is_sign = value_is_constant(bits) && bits->number == lane_bits - 1;
    return is_sign ? binary(comparison, lanes_constant(0), a) : NULL;
}

static Value *permute_from_both(const Value *source, Value *indexes)
{
    Value *const is_high = shift(ARITHMETIC, BY_32, shift(LEFT, BY_32, indexes, value_constant(29)),
                                 value_constant(31));
    return binary(Iop_OrV128,
                  binary(Iop_AndV128, is_high, binary(Iop_Perm32x4, source->b, indexes)),
                  binary(Iop_AndV128, invert(is_high), binary(Iop_Perm32x4, source->a, indexes)));
}

/* ---- Floats ---- */

static Bool is_mode(const Value *rounding, IRRoundingMode mode)
{
    return value_is_constant(rounding) && rounding->number == mode;
}

static Value *to_integer(UInt size, Value *rounding, Value *a)
{
    const Bool truncates = is_mode(rounding, Irrm_ZERO);
    Value *const result = unary(DOUBLE | (truncates ? 0x2C : 0x2D) | (size == 8 ? VEX_W : 0), a,
                                truncates ? NULL : rounding);
    result->detail = 0;
    return with_integer_result(result, size, 8 * size);
}

static Value *from_integer(UInt size, Value *rounding, Value *a)
{
    Value *const result =
        lanes_operation(DOUBLE | 0x2A | (size == 8 ? VEX_W : 0), size, lanes_constant(0), a);
    result->c = rounding;
    return result;
}

static Value *round_to_whole(UInt opcode, Value *rounding, Value *a)
{
    enum { AS_THE_HOST_ROUNDS = 4 };
    const Bool is_known = value_is_constant(rounding);
    return on_lowest(VEX_66 | VEX_0F3A | opcode |
                         WITH(is_known ? rounding->number & 3 : AS_THE_HOST_ROUNDS),
                     a, is_known ? NULL : rounding);
}

static Value *with_bits(IROp logic, Value *a, ULong bits)
{
    return binary(logic, a, lanes_from_integer(value_constant((Long)bits), 8));
}

/* VEX spells three of the four fused operations with changes of sign, which gets NaNs and zeros
 * wrong. These two functions give the instruction that the program has. */
enum { FUSED_ADDS = 0xA9, FUSED_SUBTRACTS = 0xAB, FUSED_NEGATIONS = 0xA9 ^ 0xAF };

static Value *fuse(UInt size, Value *const *operands)
{
    Value *const addend = operands[2];
    const Bool subtracts = addend->is_negative && value_is_fresh(addend);
    Value *const result = value_new(OP_FUSED, VECTOR_SIZE, 0, operands[0], operands[1]);
    result->c = subtracts ? addend->a : addend;
    result->number =
        VEX_66 | VEX_0F38 | (subtracts ? FUSED_SUBTRACTS : FUSED_ADDS) | (size == 8 ? VEX_W : 0);
    return result;
}

static Value *negate(Value *a, UInt size)
{
    if (a->op != OP_FUSED || !value_is_fresh(a)) {
        Value *const result = with_bits(Iop_XorV128, a, 1ULL << (8 * size - 1));
        result->is_negative = True;
        return result;
    }
    Value *const result = value_new(OP_FUSED, VECTOR_SIZE, 0, a->a, a->b);
    result->c = a->c;
    result->number = a->number ^ FUSED_NEGATIONS;
    return result;
}

static Value *float_from_bits(Value *bits, UInt size)
{
    return bits->op == OP_EXTRACT && bits->size == size
               ? lanes_get_float(bits->a, size, bits->detail)
               : lanes_from_integer(bits, size);
}

/* ---- By the number of operands ---- */

static Value *of_one(IROp operation, Value *a)
{
    switch (operation) {
    case Iop_V128to32:
        return lanes_get(a, 4, 0);
    case Iop_V128to64:
    case Iop_ReinterpF64asI64:
        return lanes_get(a, 8, 0);
    case Iop_V128HIto64:
        return lanes_get(a, 8, 1);
    case Iop_V256to64_0 ... Iop_V256to64_3:
        return lanes_get(operation < Iop_V256to64_2 ? a->a : a->b, 8,
                         (operation - Iop_V256to64_0) % 2);
    case Iop_V256toV128_0:
        return a->a;
    case Iop_V256toV128_1:
        return a->b;
    case Iop_32UtoV128:
        return lanes_set(lanes_constant(0), 4, 0, a);
    case Iop_64UtoV128:
        return lanes_set(lanes_constant(0), 8, 0, lower_whole(a));
    case Iop_ReinterpI32asF32:
        return float_from_bits(a, 4);
    case Iop_ReinterpI64asF64:
        return float_from_bits(lower_whole(a), 8);
    case Iop_NotV128:
    case Iop_NotV256:
        return invert(a);
    case Iop_GetMSBs8x16:
        return with_integer_result(lanes_operation(PACKED | 0xD7, 0, NULL, a), 4, 16);
    case Iop_NegF32:
        return negate(a, 4);
    case Iop_NegF64:
        return negate(a, 8);
    case Iop_AbsF64:
        return with_bits(Iop_AndV128, a, ~(1ULL << 63));
    case Iop_F32toF64:
        return on_lowest(SINGLE | 0x5A, a, NULL);
    case Iop_I32StoF64:
        return from_integer(4, NULL, a);
    case Iop_Sqrt32F0x4:
        return on_lowest(SINGLE | 0x51, a, NULL);
    case Iop_Sqrt64F0x2:
        return on_lowest(DOUBLE | 0x51, a, NULL);
    case Iop_RSqrtEst32F0x4:
        return on_lowest(SINGLE | 0x52, a, NULL);
    case Iop_RecipEst32F0x4:
        return on_lowest(SINGLE | 0x53, a, NULL);
    case Iop_Sqrt32Fx4:
    case Iop_Sqrt32Fx8:
        return unary(VEX_0F | 0x51, a, NULL);
    case Iop_Sqrt64Fx2:
    case Iop_Sqrt64Fx4:
        return unary(PACKED | 0x51, a, NULL);
    case Iop_RSqrtEst32Fx4:
    case Iop_RSqrtEst32Fx8:
        return unary(VEX_0F | 0x52, a, NULL);
    case Iop_RecipEst32Fx4:
    case Iop_RecipEst32Fx8:
        return unary(VEX_0F | 0x53, a, NULL);
    default:
        return NULL;
    }
}

#define SHIFTS(narrow, wide, direction, lanes)                                                     \
    case Iop_##narrow:                                                                             \
    case Iop_##wide:                                                                               \
        return shift(direction, lanes, a, b)

static Value *of_two(IROp operation, Value *a, Value *b)
{
    switch (operation) {
    case Iop_64HLtoV128:
        return lanes_from_halves(a, b);
    case Iop_V128HLtoV256:
        return value_pair(b, a, NULL);
    case Iop_SetV128lo32:
        return lanes_set(a, 4, 0, b);
    case Iop_SetV128lo64:
        return lanes_set(a, 8, 0, lower_whole(b));
        SHIFTS(ShlN16x8, ShlN16x16, LEFT, BY_16);
        SHIFTS(ShlN32x4, ShlN32x8, LEFT, BY_32);
        SHIFTS(ShlN64x2, ShlN64x4, LEFT, BY_64);
        SHIFTS(ShrN16x8, ShrN16x16, RIGHT, BY_16);
        SHIFTS(ShrN32x4, ShrN32x8, RIGHT, BY_32);
        SHIFTS(ShrN64x2, ShrN64x4, RIGHT, BY_64);
        SHIFTS(SarN16x8, SarN16x16, ARITHMETIC, BY_16);
        SHIFTS(SarN32x4, SarN32x8, ARITHMETIC, BY_32);
    case Iop_SarN8x16:
        return spread_sign(Iop_CmpGT8Sx16, 8, a, b);
    case Iop_SarN64x2:
        return spread_sign(Iop_CmpGT64Sx2, 64, a, b);
    case Iop_Perm32x8:
        return value_pair(permute_from_both(a, b->a), permute_from_both(a, b->b), NULL);
    case Iop_CmpF64:
        return with_integer_result(value_new(OP_FLOAT_FLAGS, 4, 0, a, b), 4, 7);
    /* The rest take a rounding mode first. */
    case Iop_F64toI32S:
        return to_integer(4, a, b);
    case Iop_F64toI64S:
        return to_integer(8, a, b);
    case Iop_I64StoF64:
        return from_integer(8, a, lower_whole(b));
    case Iop_F64toF32:
        return on_lowest(DOUBLE | 0x5A, b, a);
    case Iop_I32StoF32x4:
    case Iop_I32StoF32x8:
        return unary(VEX_0F | 0x5B, b, a);
    case Iop_F32toI32Sx4:
    case Iop_F32toI32Sx8:
        return is_mode(a, Irrm_ZERO) ? unary(SINGLE | 0x5B, b, NULL) : unary(PACKED | 0x5B, b, a);
    case Iop_RoundF32toInt:
        return round_to_whole(0x0A, a, b);
    case Iop_RoundF64toInt:
        return round_to_whole(0x0B, a, b);
    case Iop_SqrtF64:
        return on_lowest(DOUBLE | 0x51, b, NULL);
    case Iop_Sqrt32Fx4:
    case Iop_Sqrt64Fx2:
        return of_one(operation, b);
    default:
        return NULL;
    }
}

Value *lower_vector(IROp operation, Value *const *operands, UInt count)
{
    if (count == 1)
        return of_one(operation, operands[0]);
    if (operation == Iop_MAddF32 || operation == Iop_MAddF64)
        return fuse(operation == Iop_MAddF32 ? 4 : 8, operands + 1);
    if (operation == Iop_64x4toV256)
        return value_pair(lanes_from_halves(operands[2], operands[3]),
                          lanes_from_halves(operands[0], operands[1]), NULL);
    const Row row = row_for(operation);
    if (row.form)
        return from_row(operation, &row, operands[count - 2], operands[count - 1]);
    return count == 2 ? of_two(operation, operands[0], operands[1]) : NULL;
}
