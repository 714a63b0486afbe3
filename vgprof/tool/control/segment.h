/* Keeps the collector's memory within its budget without losing a count: past the budget, the tree
 * and the tallies go to the raw record as a segment, and only the nodes still in use stay. */
#ifndef VGPROF_TOOL_SEGMENT_H
#define VGPROF_TOOL_SEGMENT_H

#include <pub_tool_basics.h>

void segment_set_budget(SizeT bytes);

/* Writes a segment if one is due. That moves nodes, so the caller must hold no pointer to one. */
void segment_make_room(void);

void segment_record(void);

/* Zeroes the counts that a segment holds, and frees what it can. This moves nodes too. */
void segment_discard(void);

#endif
