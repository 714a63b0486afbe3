#include "tool/base/vector.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>

void vector_grow(Vector *vector, SizeT item_size, UInt index)
{
    const UInt capacity = index + index / 2 + 16;
    vector->items = VG_(realloc)("vgprof.vector", vector->items, capacity * item_size);
    VG_(memset)
    ((UChar *)vector->items + vector->capacity * item_size, 0,
     (capacity - vector->capacity) * item_size);
    vector->capacity = capacity;
}
