/* Tells installed third-party code from the user's own, by where its sources and objects are.
 *
 * A path alone does not settle it: a project may live in a folder like those of installed packages,
 * or be one of those packages. So the answers depend on the rest of the program. */
#ifndef VGPROF_SITES_INSTALLED_H
#define VGPROF_SITES_INSTALLED_H

#include <stdbool.h>

typedef struct Installed Installed;

Installed *installed_new(void);
void installed_free(Installed *installed);

/* A function that is no part of a language's own library. `file` is NULL if it is unknown. The
 * texts outlive the Installed. */
typedef struct {
    const char *name;
    const char *file;
    const char *object;
    bool is_in_program;
} InstalledQuery;

/* Tells of a function that ran. All are told of before the first question. */
void installed_note(Installed *installed, const InstalledQuery *function);

bool installed_is_third_party(Installed *installed, const InstalledQuery *function);

#endif
