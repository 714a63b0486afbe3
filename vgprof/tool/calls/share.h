/* Splits the line counts of a function that holds regions between it and them.
 *
 * A stretch has one counter. In such a function it also has an owner, the function of the context
 * that ran it last, and when another is about to run it the count so far is put aside. */
#ifndef VGPROF_TOOL_SHARE_H
#define VGPROF_TOOL_SHARE_H

#include <pub_tool_basics.h>
#include <pub_tool_tooliface.h>

/* From now on, the function may run as a region. */
void share_begin(UInt host);

/* Adds what must come before a stretch is counted. */
void share_instrument(IRSB *block, UInt stretch);

/* Must be called before a stretch's counter is changed in any other way. */
void share_claim(UInt stretch);

/* Records the counts of all shared stretches, and zeroes their counters. */
void share_record_all(void);
void share_zero_all(void);

#endif
