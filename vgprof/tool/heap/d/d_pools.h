/* The pools of druntime's conservative collector, whose sweep frees blocks without a call. They are
 * read only while its lock is held, and only once they have the expected shape. */
#ifndef VGPROF_TOOL_D_POOLS_H
#define VGPROF_TOOL_D_POOLS_H

#include "tool/calls/tree.h"

/* The collector's own unit, whatever the size of the machine's pages. */
enum { D_PAGE_BITS = 12, D_PAGE_SIZE = 1 << D_PAGE_BITS };

/* What an array of whole pages has before its elements: see d_array.h. */
enum { D_LEAST_PREFIX = 16 };

/* Each says False, and does nothing, if `collector`, a Gcx, is not laid out as expected. */

/* Checks the layout against a pool that the collector has just made. Blocks in its range were left
 * by a runtime that has ended, and count as freed by `node`. */
Bool d_pools_add(Addr collector, Addr pool, const Node *node);

/* Frees the blocks that the sweep, which is about to begin, will free. */
Bool d_pools_sweep(Addr collector, const Node *node);

#endif
