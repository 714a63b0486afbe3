/* Counts accesses and their misses by instruction, context and data. See record/access.h. Small
 * data has a tally for each offset; access_stream.h says what large data has. */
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
