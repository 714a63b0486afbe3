/* Live bytes over the run, in bounded space: the highest level in each of a fixed number of
 * intervals, which double in length whenever the run outgrows them. */
#ifndef VGPROF_TOOL_TIMELINE_H
#define VGPROF_TOOL_TIMELINE_H

#include <pub_tool_basics.h>

void timeline_restart(ULong time, ULong bytes);

/* The level has been `bytes` up to `time`, which never goes back. Call it before each change. */
void timeline_reach(ULong time, ULong bytes);

/* The level has risen to `bytes`, at the time just reached. */
void timeline_rise(ULong time, ULong bytes);

/* The memory that holds the live bytes has grown or shrunk, at the time last reached. */
void timeline_change_capacity(Long bytes);

/* When the interval ends that holds the time last reached. */
ULong timeline_interval_end(void);

/* The threads' stacks take so much in that interval. */
void timeline_note_stacks(ULong bytes);

/* They took so much in that interval, and in all that lie after `since`. */
void timeline_fill_stacks(ULong since, ULong bytes);

void timeline_record(void);

#endif
