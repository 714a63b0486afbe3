/* Tallies the accesses to data that is too large to have a tally for each offset.
 *
 * Only the symbolizer knows a block's type, and so how large the elements of an array are. The
 * collector must therefore add up offsets without knowing which of them are the same field. It
 * follows each *stream*, the accesses of one instruction in one context to the data of one owner:
 *
 * - A long *run* at a constant distance, as a loop over an array or memset makes, is one tally. It
 *   is exact for elements of any size. Misses form runs of their own.
 * - The first offsets outside runs each have a tally.
 * - After those, offsets that differ by a multiple of a *period* share a tally. The period is meant
 *   to be a multiple of the element's size. It is made of the distance at which the owner's other
 *   streams have walked the data, and of factors of the data's size.
 *
 * A tally keeps the greatest common divisor of the distances between its offsets. If the element's
 * size divides that, all its accesses were to one field, whether or not the period was well chosen.
 * If not, the symbolizer knows that it cannot tell. So a bad guess never gives a wrong field. */
#ifndef VGPROF_TOOL_HEAP_ACCESS_STREAM_H
#define VGPROF_TOOL_HEAP_ACCESS_STREAM_H

#include "tool/heap/access_table.h"

/* Data of up to this size needs no streams. */
enum { ACCESS_EXACT_OFFSETS = 1024 };

/* Counts an access at `offset` in data of `size` bytes. `head` is the tally that stands for its
 * stream, whose key has a partition of 0. `flags` are those of the log. */
void access_stream_add(AccessTally *head, ULong offset, SizeT size, UInt flags);

/* Brings the tallies up to date. */
void access_stream_finish_runs(void);

void access_stream_clear(void);

#endif
