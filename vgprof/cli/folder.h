/* Finding profiles among the other files of a folder, from their first lines alone. */
#ifndef VGPROF_CLI_FOLDER_H
#define VGPROF_CLI_FOLDER_H

#include "formats/callgrind_write.h"

/* The run that wrote the file. Its `first_pid` is 0 if the file does not say. */
CallgrindRun folder_read_run(const char *path);

/* Puts paths in the order of their numbers, so that a run's first process comes first. */
void folder_sort(GPtrArray *paths);

/* The paths of the newest profile in the folder and of the others there of the same run. Says on
 * stderr which they are, or returns NULL if there is none. Free with g_strfreev. */
char **folder_find_newest_run(const char *folder, GError **error);

/* Warns if the file has the first process of a run whose other processes' profiles lie beside it.
 */
void folder_warn_of_rest_of_run(const char *path);

#endif
