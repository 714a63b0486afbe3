/* Pools and arenas, whose blocks the program declares through include/vgprof.h or valgrind.h. A
 * pool is known by any number that the program chooses, mostly its address. */
#ifndef VGPROF_TOOL_POOLS_H
#define VGPROF_TOOL_POOLS_H

#include "tool/heap/nested_block.h"

void pools_init(void);

/* Whether the program has declared anything. */
Bool pools_have_requests(void);

/* The blocks of a pool, which exists from now on. */
BlockGroup *pool_blocks(UWord pool);

/* Ends a pool. Its blocks count as freed by `node`. */
void pool_destroy(UWord pool, const Node *node);

/* Ends a pool, and gives its blocks to another. */
void pool_merge(UWord pool, UWord heir);

#endif
