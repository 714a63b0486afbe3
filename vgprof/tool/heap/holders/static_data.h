/* The memory that is neither a block nor a stack: which root each word of it belongs to, and which
 * of its pointers are only an allocator's. */
#ifndef VGPROF_TOOL_HOLDERS_STATIC_DATA_H
#define VGPROF_TOOL_HOLDERS_STATIC_DATA_H

#include "tool/heap/holders/graph.h"
#include "tool/heap/holders/territory.h"

/* Its members are private. */
typedef struct {
    const Census *census;
    const Vector *thread_pointers;
    Vector objects;
    Vector thread_shares;
} StaticData;

/* Consecutive memory of one root. */
typedef struct {
    Addr start;
    Addr end;
    Root root;
    Bool is_allocators; /* a variable of an allocator's */
    Bool has_pool;      /* a mapping that has blocks of a pool */
} Region;

/* Both arguments must outlive `data`. */
void static_data_init(StaticData *data, const Census *census, const Vector *thread_pointers);
void static_data_release(StaticData *data);

/* Whether some of the range is data of the program itself, and not of a library. */
Bool static_data_is_programs(const StaticData *data, Addr start, Addr end);

/* Whether a heap has all of the territory. */
Bool static_data_is_heap(const StaticData *data, const Territory *territory);

Region static_data_region_at(const StaticData *data, Addr address);

/* Whether the pointer at `location`, which is in the region, holds its target. */
Bool static_data_holds(const StaticData *data, const Region *region, Addr location, UInt target);

#endif
