/* A `valgrind` that runs vgprof's collector where callgrind is asked for.
 *
 * It is a link to this program, in a private folder at the head of PATH. All that it needs lies
 * beside the link, so it works with no environment. */
#ifndef VGPROF_CLI_SHIM_H
#define VGPROF_CLI_SHIM_H

#include <stdbool.h>

#define SHIM_NAME "valgrind"

typedef struct {
    char *folder;
    int listener; /* to which each run connects, for its server */
} Shim;

/* Fails as cli_fail does. */
Shim shim_create(void);

/* Removes the folder, and tells whether any run has asked for callgrind. */
bool shim_remove(Shim *shim);

/* Returns only if this program was not started through such a link. */
void shim_take_over(char **arguments);

#endif
