/* Finding profiles among the other files of a folder, without reading them. */
#ifndef VGPROF_CLI_FOLDER_H
#define VGPROF_CLI_FOLDER_H

#include <stdbool.h>

/* By its first bytes or its name. One with a profile's usual name counts even if it is damaged, so
 * that an older one is not shown in its place. */
bool folder_seems_a_profile(const char *name);

/* The name of the newest in the current folder. Fails as cli_fail does if there is none. Free with
 * g_free. */
char *folder_find_newest_profile(void);

#endif
