/* The shape of a group of accesses that lie close together: where each is, relative to the first,
 * and what they come to. A group inside one block is counted as quickly as a single access. */
#ifndef VGPROF_TOOL_HEAP_ACCESS_SHAPE_H
#define VGPROF_TOOL_HEAP_ACCESS_SHAPE_H

#include "tool/base/vector.h"

/* Bytes read, and bytes written. */
typedef ULong AccessBytes __attribute__((vector_size(16), aligned(8)));

/* A shape's offset in `access_shapes`. 0 is the shape of no access. */
typedef UInt ShapeRef;

typedef struct {
    Int offset;
    UInt size : 31;
    UInt is_write : 1;
} ShapeMember;

typedef struct {
    AccessBytes bytes;
    Word lowest; /* offset */
    /* From there to the highest end. Only a single access can be wider than SHADOW_GROUP_WIDTH,
     * and then this is more than any block has. */
    SizeT extent;
    ULong covered; /* a bit for each byte from `lowest` on */
    UInt amount;   /* `bytes`, for small_use_add */
    ShapeMember last;
    ShapeRef rest; /* the same group without `last` */
    /* The shapes whose `rest` this is, as a list. */
    ShapeRef first_longer;
    ShapeRef next_sibling;
} AccessShape;

extern Vector access_shapes;

/* Valid until the next shape is made. */
static inline AccessShape *access_shape_at(ShapeRef shape)
{
    return (AccessShape *)VECTOR_AT(&access_shapes, UChar, shape);
}

void access_shape_init(void);

/* The shape with one more access, or 0 if that would be too wide. A first access always fits. */
ShapeRef access_shape_extend(ShapeRef shape, Word offset, UInt size, Bool is_write);

#endif
