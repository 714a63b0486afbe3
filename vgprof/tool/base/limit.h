/* What happens when the program outgrows the collector. */
#ifndef VGPROF_TOOL_LIMIT_H
#define VGPROF_TOOL_LIMIT_H

#include <pub_tool_basics.h>

/* `save` writes what has been collected, with a sentence for its reader. */
void limit_set_rescue(void (*save)(const HChar *note));

/* While counts are being written or moved, no dump can be made of them. */
void limit_suspend_rescue(Bool is_suspended);
Bool limit_can_rescue(void);

/* Reads the debugging option --lower-limits, with which a small program can reach any limit. */
Bool limit_read_option(const HChar *argument);

/* The limit in force: `limit`, unless --lower-limits names a smaller number. */
ULong limit_lowered(ULong limit);

/* Says that the program needs more than `limit` of `things`, saves the profile, and exits. */
__attribute__((noreturn)) void limit_reached(const HChar *things, ULong limit);

/* The same for another cause, which ends the sentence "The program was stopped early, ". This
 * takes no memory until the profile is saved. */
__attribute__((noreturn)) void limit_stop(const HChar *cause);

#endif
