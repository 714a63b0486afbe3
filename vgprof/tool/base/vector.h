/* An array that grows, zero-filled, to whichever index is asked for. Unlike the core's XArray it is
 * read inline, as the paths that run for each new context and each allocation need. */
#ifndef VGPROF_TOOL_VECTOR_H
#define VGPROF_TOOL_VECTOR_H

#include <pub_tool_basics.h>

/* All zeros is an empty vector. */
typedef struct {
    void *items;
    UInt count;
    UInt capacity;
} Vector;

/* A pointer to an item below `count`. Growth moves the items. */
#define VECTOR_AT(vector, Type, index) ((Type *)(vector)->items + (index))

/* The same for any index, which `count` then covers. */
#define VECTOR_REACH(vector, Type, index) ((Type *)vector_reach(vector, sizeof(Type), index))

void vector_grow(Vector *vector, SizeT item_size, UInt index);

static inline void *vector_reach(Vector *vector, SizeT item_size, UInt index)
{
    if (UNLIKELY(index >= vector->capacity))
        vector_grow(vector, item_size, index);
    if (index >= vector->count)
        vector->count = index + 1;
    return (UChar *)vector->items + index * item_size;
}

#endif
