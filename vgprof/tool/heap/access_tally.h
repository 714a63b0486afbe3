/* Counts accesses and their misses by instruction, context and data. See record/access.h.
 *
 * Only the symbolizer knows a block's type, and so how large the elements of an array are. A count
 * for every offset would take more memory than the array. So offsets that differ by a multiple of a
 * *period* share a tally, and the period is made of those factors of the block's size that an
 * element's size is likely to have. A tally also keeps the greatest common divisor of the distances
 * between its offsets. If the element's size divides that, all its accesses were to one field,
 * whether or not the period was well chosen. If not, the symbolizer knows that it cannot tell. */
#ifndef VGPROF_TOOL_HEAP_ACCESS_TALLY_H
#define VGPROF_TOOL_HEAP_ACCESS_TALLY_H

#include "tool/code/code.h"
#include "tool/heap/access_log.h"
#include "tool/heap/datum.h"

/* `read_log` empties the log. */
void access_tally_init(void (*read_log)(void));

/* Stands for the instruction at `place` in the log. */
struct Accessor *access_tally_accessor(const Place *place);

/* `block` is NULL if the address is in none. The entry has no accessor if the kernel made it. */
void access_tally_add(const DetailedLogEntry *entry, const Datum *block);

#endif
