/* The names of generated code, from the file that compilers at run time write for Linux's perf.
 *
 * It is /tmp/perf-PID.map, and each line is "START SIZE NAME", with the numbers in hexadecimal. A
 * line takes the place of the earlier ones that it overlaps. The file is looked at only once some
 * generated code is about to run, and from then on after each write by the program. */
#ifndef VGPROF_TOOL_CODE_PERF_MAP_H
#define VGPROF_TOOL_CODE_PERF_MAP_H

#include "tool/code/layout.h"

/* `forget` is told of each range whose code has run, and now has another name. */
void perf_map_init(void (*forget)(Addr start, SizeT size));

/* The function that the map has at the address, or NULL. It lasts for the run, and its `start` is
 * the address at run time. */
Part *perf_map_find(Addr address);

#endif
