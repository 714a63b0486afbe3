/* The names of the profiles that a run writes. None takes the place of another of the same run:
 *
 *     NAME         the first process's last dump, with %p as its id
 *     NAME.PID     a descendant's, if NAME has no %p
 *     ....N        the Nth dump of a process, when more are to come
 *     ....execN    the dump before a process's Nth exec, when the next program is profiled too
 *     ...-N        any of these, if an earlier process of the run had the same id
 *
 * The server adds the last of these, and leaves out all suffixes for a device or a pipe.
 * Under --combine-dumps, a dump adds no suffix. Under `vgprof as-callgrind`, only ".N" is added. */
#ifndef VGPROF_TOOL_OUTPUT_H
#define VGPROF_TOOL_OUTPUT_H

#include <pub_tool_basics.h>

/* `lineage` is what output_hand_down told of the run, or NULL in the first process. Ends the run if
 * the profile could not be written. */
void output_init(const HChar *pattern, const HChar *lineage);

typedef struct {
    const HChar *pattern; /* absolute, with only %p and %% left in it */
    const HChar *temporary_folder;
    Long first_pid;
    Long start_ns;
} OutputRun;

OutputRun output_run(void);

Bool output_is_first_process(void);

/* Call it first in a forked child. */
void output_start_child(void);

/* As in RecordProcess. */
ULong output_identity(void);

typedef enum {
    DUMP_INTERIM,
    DUMP_OF_THREAD, /* an interim one that the running thread has caused */
    DUMP_BEFORE_EXEC,
    DUMP_LAST,
} DumpKind;

static inline Bool dump_is_interim(DumpKind kind)
{
    return kind == DUMP_INTERIM || kind == DUMP_OF_THREAD;
}

/* An absolute path, for the caller to VG_(free). */
HChar *output_path(DumpKind kind, UInt part);

/* Call it just before an exec. */
void output_hand_down(void);

#endif
