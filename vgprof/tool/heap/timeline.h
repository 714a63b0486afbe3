/* Live bytes over the run, in bounded space: the highest level in each of a fixed number of
 * intervals, which double in length whenever the run outgrows them. */
#ifndef VGPROF_TOOL_TIMELINE_H
#define VGPROF_TOOL_TIMELINE_H

#include <pub_tool_basics.h>

void timeline_restart(ULong time, ULong bytes);

/* The level changed at `time`, which never goes back. */
void timeline_note(ULong time, ULong bytes_before, ULong bytes_after);

/* The memory that holds the live bytes has grown or shrunk, at the time last noted. */
void timeline_change_capacity(Long bytes);

/* When the interval ends that holds the time last noted. */
ULong timeline_interval_end(void);

/* The threads' stacks take so much in that interval. */
void timeline_note_stacks(ULong bytes);

/* They took so much in that interval, and in all that lie after `since`. */
void timeline_fill_stacks(ULong since, ULong bytes);

void timeline_record(void);

#endif
