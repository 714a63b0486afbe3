/* Spares a block from saving condition flags that nothing will read.
 *
 * VEX sees one block at a time, so at each exit it saves the flags, in four stores. Most blocks are
 * followed by code that sets them anew, which a glance at that code shows. */
#ifndef VGPROF_TOOL_DEAD_FLAGS_H
#define VGPROF_TOOL_DEAD_FLAGS_H

#include <pub_tool_basics.h>
#include <pub_tool_tooliface.h>

/* `address` is the block's. */
void dead_flags_remove(IRSB *block, Addr address);

#endif
