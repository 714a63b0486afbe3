/* How a cache of any level maps addresses to its sets. */
#ifndef VGPROF_TOOL_MACHINE_GEOMETRY_H
#define VGPROF_TOOL_MACHINE_GEOMETRY_H

#include <pub_tool_basics.h>

#include "record/record.h"

typedef struct {
    UInt set_mask;
    UInt line_shift;
    UInt ways;
} Geometry;

static inline Geometry geometry_of(const RecordCache *shape)
{
    return (Geometry){shape->size / shape->line_size / shape->ways - 1,
                      __builtin_ctz(shape->line_size), shape->ways};
}

static inline SizeT geometry_line_count(const Geometry *geometry)
{
    return (geometry->set_mask + 1UL) * geometry->ways;
}

/* The index, among all lines, of the first in the set for an address. */
static inline SizeT geometry_set_start(const Geometry *geometry, Addr address)
{
    return (address >> geometry->line_shift & geometry->set_mask) * geometry->ways;
}

#endif
