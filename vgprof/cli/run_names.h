/* Where the server puts each profile of a run. A collector proposes a path (see
 * tool/control/output.h), but it cannot see the files after a chroot, and is not trusted with other
 * paths after it has given up its rights. */
#ifndef VGPROF_CLI_RUN_NAMES_H
#define VGPROF_CLI_RUN_NAMES_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    GRegex *form;
    GHashTable *taken;
    uint64_t start_ns;
} RunNames;

/* `pattern` is absolute, and has no marks but %p and %%. */
RunNames run_names_make(const char *pattern, uint64_t start_ns);
void run_names_clear(RunNames *names);

/* The path for the profile of the process `pid`, or NULL if `proposal` is no name of this run. It
 * is not that of an earlier profile of the run. Free with g_free. */
char *run_names_choose(RunNames *names, const char *proposal, int pid, bool is_main_profile);

/* The same for a file that several dumps may go to, so it gets no other name. `is_taken` says
 * whether one has gone there before. */
char *run_names_share(RunNames *names, const char *proposal, int pid, bool *is_taken);

#endif
