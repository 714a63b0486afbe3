/* Live bytes over the run, in bounded space: the highest level in each of a fixed number of
 * intervals, which double in length whenever the run outgrows them. */
#ifndef VGPROF_TOOL_TIMELINE_H
#define VGPROF_TOOL_TIMELINE_H

#include <pub_tool_basics.h>

void timeline_restart(ULong time, ULong bytes);

/* The level changed at `time`, which never goes back. */
void timeline_note(ULong time, ULong bytes_before, ULong bytes_after);

void timeline_record(void);

#endif
