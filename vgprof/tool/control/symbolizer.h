/* What the collector asks of the ordinary program `vgprof`, which has a libc and libdwarf. If none
 * can be reached, the raw record goes to a file, and a message says how to finish it. */
#ifndef VGPROF_TOOL_SYMBOLIZER_H
#define VGPROF_TOOL_SYMBOLIZER_H

#include <pub_tool_basics.h>

#include "tool/control/output.h"

/* Call it after output_init, and before the program starts. */
void symbolizer_init(void);

/* Call it before the first chunk of each dump. */
void symbolizer_begin_dump(DumpKind kind);

/* Turns the finished record into the profile that output_path has named `path`. Returns the path
 * that it got, which is valid until the next request. If that fails, says why and returns NULL. */
const HChar *symbolizer_end_dump(DumpKind kind, const HChar *path);

/* Whether any of the next dump's record has been made already. */
Bool symbolizer_has_begun_record(void);

/* Drops the record so far. */
void symbolizer_abandon_record(void);

/* The same, before an exec with no dump. */
void symbolizer_leave_program(void);

/* How much of the record is in memory for want of a disk. */
ULong symbolizer_bytes_in_memory(void);

/* Has the run's profile name a program that is not profiled. `cause` is a sentence. */
void symbolizer_note_unfollowed(const HChar *program, const HChar *cause);

/* What one process of a run does not run, another may. These tell the run that the pattern in an
 * option has matched, and ask whether any process may have done so. */
void symbolizer_note_match(const HChar *option);
Bool symbolizer_may_have_match(const HChar *option);

/* A line for each spelling, the usual one first, after its SpellingKind. VG_(free) it. */
HChar *symbolizer_spell(const HChar *symbol);

/* The program is about to wait for all kinds of children. */
void symbolizer_hide(void);

/* In a forked child, which must leave its parent's record alone. */
void symbolizer_start_child(void);

#endif
