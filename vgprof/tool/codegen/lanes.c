#include "tool/codegen/lanes.h"

#include "tool/codegen/lower_integer.h"

enum {
    MOVE_IN = VEX_66 | VEX_0F | 0x6E,
    SHUFFLE_ONE = VEX_66 | VEX_0F | 0x70,
    SHUFFLE_SINGLES = VEX_0F | 0xC6,
    SHUFFLE_DOUBLES = VEX_66 | VEX_0F | 0xC6,
    INSERT_SINGLE = VEX_66 | VEX_0F3A | 0x21,
    INSERT_BYTE = VEX_66 | VEX_0F3A | 0x20,
    INSERT_SHORT = VEX_66 | VEX_0F | 0xC4,
    INSERT_INT = VEX_66 | VEX_0F3A | 0x22,
    ALL_ZEROS = VEX_66 | VEX_0F | 0xEF,
    ALL_ONES = VEX_66 | VEX_0F | 0x76,
};

static Value *zero;

void lanes_clear(void)
{
    zero = NULL;
}

Value *lanes_operation(Long form, UInt memory_size, Value *a, Value *b)
{
    Value *const result = value_new(OP_VECTOR, VECTOR_SIZE, memory_size, a, b);
    result->number = form;
    return result;
}

static Value *bytes_of(UChar mask)
{
    ULong bytes = 0;
    for (UInt i = 0; i < 8; i++)
        bytes |= (mask >> i & 1) * 0xFFULL << 8 * i;
    return value_constant((Long)bytes);
}

Value *lanes_constant(UShort mask)
{
    if (!mask)
        return zero ? zero : (zero = lanes_operation(ALL_ZEROS, 0, NULL, NULL));
    return mask == 0xFFFF ? lanes_operation(ALL_ONES, 0, NULL, NULL)
                          : lanes_from_halves(bytes_of(mask >> 8), bytes_of(mask));
}

static Bool is_lane(const Value *value, UInt size)
{
    return value->op == OP_EXTRACT && value->size == size;
}

static Bool is_zero(const Value *value)
{
    return value_is_constant(value) && !value->number;
}

Value *lanes_from_integer(Value *integer, UInt size)
{
    return lanes_operation(MOVE_IN | (size == 8 ? VEX_W : 0), size, NULL, integer);
}

static Value *extract(Value *vector, UInt size, UInt lane)
{
    Value *const integer = value_new(OP_EXTRACT, size, lane, vector, NULL);
    integer->width = 8 * size;
    return integer;
}

Value *lanes_get(Value *vector, UInt size, UInt lane)
{
    if (vector == zero)
        return value_constant(0);
    return size == 8 ? value_pair(extract(vector, 4, 2 * lane), extract(vector, 4, 2 * lane + 1),
                                  extract(vector, 8, lane))
                     : extract(vector, size, lane);
}

Value *lanes_get_float(Value *vector, UInt size, UInt lane)
{
    const UInt first = lane * size / 4;
    return lane ? lanes_operation(SHUFFLE_ONE | WITH(first | (first + 1) % 4 << 2), VECTOR_SIZE,
                                  NULL, vector)
                : vector;
}

/* Lane `from` of `source` goes to lane `to`. */
static Value *copy_lane(Value *vector, UInt size, UInt to, Value *source, UInt from)
{
    if (size == 4)
        return lanes_operation(INSERT_SINGLE | WITH(from << 6 | to << 4), 0, vector, source);
    return to ? lanes_operation(SHUFFLE_DOUBLES | WITH(from << 1), VECTOR_SIZE, vector, source)
              : lanes_operation(SHUFFLE_DOUBLES | WITH(2 | from), VECTOR_SIZE, source, vector);
}

Value *lanes_set_float(Value *vector, UInt size, UInt lane, Value *number)
{
    return copy_lane(vector, size, lane, number, 0);
}

Value *lanes_set(Value *vector, UInt size, UInt lane, Value *integer)
{
    if (size >= 4 && is_lane(integer, size))
        return copy_lane(vector, size, lane, integer->a, integer->detail);
    if (vector == zero && is_zero(integer))
        return zero;
    if (vector == zero && size >= 4 && !lane)
        return lanes_from_integer(integer, size);
    const Long opcode = size == 1   ? INSERT_BYTE
                        : size == 2 ? INSERT_SHORT
                                    : INSERT_INT | (size == 8 ? VEX_W : 0);
    return lanes_operation(opcode | WITH(lane), size, vector, integer);
}

static Bool is_two_lanes_of_one(const Value *pair)
{
    return pair->op == OP_PAIR && is_lane(pair->a, 4) && is_lane(pair->b, 4) &&
           pair->a->a == pair->b->a;
}

static Bool has_lanes(const Value *pair)
{
    return pair->op == OP_PAIR && !is_lane(pair->c, 8) && is_lane(pair->a, 4) &&
           is_lane(pair->b, 4);
}

static Value *set_half(Value *vector, UInt half, Value *integer)
{
    if (!has_lanes(integer))
        return lanes_set(vector, 8, half, lower_whole(integer));
    return lanes_set(lanes_set(vector, 4, 2 * half, integer->a), 4, 2 * half + 1, integer->b);
}

Value *lanes_from_halves(Value *high, Value *low)
{
    if (is_two_lanes_of_one(high) && is_two_lanes_of_one(low)) {
        const UInt order =
            low->a->detail | low->b->detail << 2 | high->a->detail << 4 | high->b->detail << 6;
        return lanes_operation(SHUFFLE_SINGLES | WITH(order), VECTOR_SIZE, low->a->a, high->a->a);
    }
    Value *const lower = set_half(lanes_constant(0), 0, low);
    return is_zero(high) ? lower : set_half(lower, 1, high);
}
