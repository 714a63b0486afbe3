/* Runs the ordinary program `vgprof`, which has a libc and libdwarf, so that the profiled program
 * cannot tell: it gets no signal and no child to wait for, and nothing that it has done to its
 * folder, descriptors, environment, limits or signals is passed on. */
#ifndef VGPROF_TOOL_COMPANION_H
#define VGPROF_TOOL_COMPANION_H

#include <pub_tool_basics.h>

typedef struct {
    Bool separates_threads;
    Bool compresses_strings;
    Bool compresses_positions;
} FileForm;

/* Call it before the program starts. Ends the run if there is no `vgprof` beside the collector. */
void companion_init(FileForm form);

/* Turns a raw record into its profile, and relays the summary if `shows_summary`. If that fails,
 * says why, and how to finish the job, and returns False.
 *
 * The first request starts the program. It serves the later ones too, with all that it has read,
 * up to the one that `is_last`. */
Bool companion_symbolize(const HChar *raw_path, Bool shows_summary, Bool is_last);

/* A line for each way to spell the symbol, for the caller to VG_(free). */
HChar *companion_spell(const HChar *symbol);

/* Starts the program now, before the process goes where it could not. */
void companion_start_early(void);

/* In a forked child, which must leave its parent's alone. */
void companion_forget(void);

#endif
