/* Guesses a multiple of the size of an array's elements. See access_stream.h. */
#ifndef VGPROF_TOOL_HEAP_ACCESS_PERIOD_H
#define VGPROF_TOOL_HEAP_ACCESS_PERIOD_H

#include <pub_tool_basics.h>

/* A period should divide a stream's offsets into no more classes than this. */
enum { PERIOD_PHASE_LIMIT = 8192 };

/* `size` is the array's, in bytes. `stride` is a distance at which some instruction has walked it,
 * or 1. The offsets that are to be divided are all a multiple of `step` apart. */
ULong access_period_choose(ULong size, ULong stride, ULong step);

#endif
