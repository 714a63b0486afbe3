/* Splits the line counts of a function that holds regions between it and them.
 *
 * A stretch has one counter. In such a function it also has an owner, the function of the context
 * that ran it last, and when another is about to run it the count so far is put aside. */
#ifndef VGPROF_TOOL_CALLS_REGION_LINES_H
#define VGPROF_TOOL_CALLS_REGION_LINES_H

#include "tool/calls/stretch.h"

/* Call it before stretch_init, which records what this leaves. */
void region_lines_init(void);

/* From now on, the function may run as a region. */
void region_lines_split(UInt host);

/* If so, region_lines_claim must come before any change to the stretch's counter, unless its owner
 * is the running function. */
Bool region_lines_are_split(const Stretch *stretch);
void region_lines_claim(Stretch *stretch);

#endif
