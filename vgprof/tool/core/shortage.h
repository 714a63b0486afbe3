/* Keeps the profile when the kernel gives the collector no more memory, as under `ulimit -v`.
 *
 * Under such a limit, two spare mappings are held from the start. The first is given up when a
 * mapping fails, so that the collector can go on to a point where it is able to free memory, or to
 * stop. The second is for the last dump. */
#ifndef VGPROF_TOOL_CORE_SHORTAGE_H
#define VGPROF_TOOL_CORE_SHORTAGE_H

#include <pub_tool_basics.h>

/* Call it before core_start_address_limit. `announce` is called when the first spare is given up,
 * in the middle of any allocation. */
void shortage_init(void (*announce)(void));

/* A mapping has failed. Returns if it is worth trying again, and otherwise ends the run. */
void shortage_relieve(void);

/* Maps small pages for the collector, and relieves any shortage on the way. */
SysRes shortage_map(SizeT size);

/* Takes the first spare back, after memory has been freed. Ends the run if it cannot. */
void shortage_end(void);

#endif
