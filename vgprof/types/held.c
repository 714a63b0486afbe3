#include "config.h"

#include "types/held.h"

uint64_t common_divisor(uint64_t left, uint64_t right)
{
    return right ? common_divisor(right, left % right) : left;
}

static uint64_t signed_stride(Held value)
{
    if (value.kind && !value.is_indexed)
        return 0;
    return value.stride ? (uint64_t)value.stride : 1;
}

uint64_t held_stride(Held value)
{
    return value.stride < 0 ? -signed_stride(value) : signed_stride(value);
}

bool held_equals(Held one, Held other)
{
    const bool is_known = !held_stride(one) || one.source;
    return is_known && one.kind == other.kind && one.offset == other.offset &&
           signed_stride(one) == signed_stride(other) &&
           (!held_stride(one) || one.source == other.source);
}

Held held_add(Held left, Held right)
{
    if (held_is_pointer(left) && held_is_pointer(right))
        return (Held){0};
    const Held varying = held_stride(left) ? left : right;
    Held sum = right.kind > left.kind ? right : left;
    sum.offset = left.offset + right.offset;
    sum.stride = varying.stride;
    sum.source = varying.source;
    sum.is_product = left.is_product || right.is_product;
    if (held_stride(left) && held_stride(right)) {
        const bool are_alike = left.source && left.source == right.source;
        sum.source = are_alike ? left.source : 0;
        sum.stride = (int64_t)(are_alike ? signed_stride(left) + signed_stride(right)
                                         : common_divisor(held_stride(left), held_stride(right)));
    }
    sum.is_indexed = sum.kind && held_stride(varying);
    return sum;
}

Held held_multiply(Held left, Held right)
{
    if (held_is_constant(left) && !held_is_constant(right))
        return held_multiply(right, left);
    if (held_is_constant(right) && right.offset == 1)
        return left;
    if (held_is_pointer(left) || held_is_pointer(right))
        return (Held){0};
    if (!held_is_constant(right)) {
        const uint64_t stride = common_divisor(held_stride(left), left.offset) *
                                common_divisor(held_stride(right), right.offset);
        return (Held){.is_product = true, .stride = (int64_t)stride};
    }
    if (held_is_constant(left) || right.offset == 0)
        return held_number(left.offset * right.offset);
    return (Held){.is_product = left.is_product,
                  .source = left.source,
                  .offset = left.offset * right.offset,
                  .stride = (int64_t)(signed_stride(left) * right.offset)};
}
