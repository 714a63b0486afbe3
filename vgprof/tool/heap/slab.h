/* Memory for the many small arrays of the block tables, in sizes that are powers of two. The core's
 * allocator would add half again to the smallest. */
#ifndef VGPROF_TOOL_SLAB_H
#define VGPROF_TOOL_SLAB_H

#include <pub_tool_basics.h>

enum { SLAB_LEAST_ORDER = 5, SLAB_GREATEST_ORDER = 16 };

/* 2^order zeroed bytes, at a multiple of the least size. Ends the run if there is no memory. */
void *slab_allocate(UInt order);

/* Keeps the memory for the next request of that order. */
void slab_free(void *memory, UInt order);

#endif
