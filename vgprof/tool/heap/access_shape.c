#include "tool/heap/access_shape.h"

#include <pub_tool_libcbase.h>

#include "tool/heap/small_use.h"

Vector access_shapes;

static ShapeRef add_shape(const AccessShape *shape)
{
    const UInt index = access_shapes.count;
    *VECTOR_REACH(&access_shapes, AccessShape, index) = *shape;
    return index * sizeof *shape;
}

void access_shape_init(void)
{
    add_shape(&(AccessShape){0});
}

static ShapeRef find_longer(ShapeRef shape, ShapeMember member)
{
    ShapeRef longer = access_shape_at(shape)->first_longer;
    while (longer && VG_(memcmp)(&access_shape_at(longer)->last, &member, sizeof member) != 0)
        longer = access_shape_at(longer)->next_sibling;
    return longer;
}

static ShapeRef make_longer(ShapeRef shape, ShapeMember member, Word lowest, SizeT extent)
{
    const AccessShape rest = *access_shape_at(shape);
    AccessShape longer = {rest.bytes,     lowest,        1UL << SHADOW_ADDRESS_BITS,
                          .last = member, .rest = shape, .next_sibling = rest.first_longer};
    longer.bytes[member.is_write] += member.size;
    longer.amount = small_use_amount(longer.bytes[False], longer.bytes[True]);
    if (extent <= SHADOW_GROUP_WIDTH) {
        longer.extent = extent;
        longer.covered = rest.covered << (rest.lowest - lowest) | ((1ULL << member.size) - 1)
                                                                      << (member.offset - lowest);
    }
    const ShapeRef added = add_shape(&longer);
    return access_shape_at(shape)->first_longer = added;
}

ShapeRef access_shape_extend(ShapeRef shape, Word offset, UInt size, Bool is_write)
{
    if (offset < -SHADOW_GROUP_WIDTH || offset > SHADOW_GROUP_WIDTH)
        return 0;
    const AccessShape *const rest = access_shape_at(shape);
    const Word lowest = VG_MIN(rest->lowest, offset);
    const SizeT extent = VG_MAX(rest->lowest + (Word)rest->extent, offset + (Word)size) - lowest;
    if (shape && extent > SHADOW_GROUP_WIDTH)
        return 0;
    const ShapeMember member = {(Int)offset, size, is_write};
    const ShapeRef known = find_longer(shape, member);
    return known ? known : make_longer(shape, member, lowest, extent);
}
