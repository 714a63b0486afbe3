/* The instruction clock, and whether what runs is being counted.
 *
 * Valgrind runs one thread at a time, under its lock, which guards all of the collector's state. */
#ifndef VGPROF_TOOL_CALLS_CLOCK_H
#define VGPROF_TOOL_CALLS_CLOCK_H

#include <pub_tool_basics.h>

/* Translated code advances and reads these. Other code uses the functions below. */
typedef struct {
    ULong now;    /* instructions run, by all threads, counted or not */
    ULong mask;   /* all ones while counting is on, else 0 */
    ULong blocks; /* basic blocks run, but only in a run that needs callgrind's measure of time */
} Clock;

extern Clock instruction_clock;

static inline ULong clock_now(void)
{
    return instruction_clock.now;
}

static inline Bool clock_is_counting(void)
{
    return instruction_clock.mask != 0;
}

/* Whether translations must heed the mask. Most runs never switch counting off, and save that. */
Bool clock_may_pause(void);

/* Makes them heed it from now on. A translation that is running goes on as it was made. */
void clock_allow_pauses(void);

/* For tree_set_counting, which also settles the running context's account. */
void clock_set_counting(Bool is_on);

/* For instructions that were counted too early, as when a fault kept them from running. */
void clock_adjust(Int instructions);

#endif
