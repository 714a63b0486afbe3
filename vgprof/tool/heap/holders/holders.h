/* --holders=yes: follows the program's pointers at each dump and near the heap's peak, to tell what
 * keeps each block alive and which blocks are lost.
 *
 * The data's way is census, scan and roots, reach, dominators, grouping, and then snapshot. */
#ifndef VGPROF_TOOL_HOLDERS_HOLDERS_H
#define VGPROF_TOOL_HOLDERS_HOLDERS_H

/* Must come before heap_init, since a forked child looks at the blocks before it forgets them. */
void holders_init(void);

#endif
