/* The names of the profiles that a run writes. None takes the place of another of the same run:
 *
 *     NAME         the first process's last dump, with %p as its id
 *     NAME.PID     a descendant's, if NAME has no %p
 *     ....N        the Nth dump of a process, when more are to come
 *     ....execN    the dump before a process's Nth exec, when the next program is profiled too
 *     ...-N        any of these, if an earlier process of the run had the same id */
#ifndef VGPROF_TOOL_OUTPUT_H
#define VGPROF_TOOL_OUTPUT_H

#include <pub_tool_basics.h>

/* The option through which output_hand_down tells the next program of the run so far. */
#define OUTPUT_LINEAGE_OPTION "--vgprof-lineage"

/* `lineage` is that option's value, or NULL in the first process. Ends the run if the profile could
 * not be written. */
void output_init(const HChar *pattern, const HChar *lineage);

const HChar *output_folder(void);

typedef enum { DUMP_INTERIM, DUMP_BEFORE_EXEC, DUMP_LAST } DumpKind;

/* An absolute path, for the caller to VG_(free). */
HChar *output_path(DumpKind kind, UInt part);

/* Call it just before an exec. */
void output_hand_down(void);

#endif
