/* Finding the profiles that a run wrote, given the pattern of its output file. There is one for
 * each process and dump, and other runs may be writing beside them. */
#ifndef VGPROF_CLI_RUN_FILES_H
#define VGPROF_CLI_RUN_FILES_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The state, before the run, of the files that the pattern could name. */
GHashTable *run_files_stamp(const char *pattern);

/* The paths of the profiles among them that the run of the process `pid` has written since,
 * NULL-terminated. */
GPtrArray *run_files_list(const char *pattern, GHashTable *before, uint32_t pid);

/* Whether the pattern names a device or a pipe, so that no file is left. */
bool run_files_is_stream(const char *pattern);

#endif
