/* Tells the user's own code from allocators, standard libraries and language runtimes, so that an
 * allocation can be charged to the line that the user can change. Safe in any thread. */
#ifndef VGPROF_SYMBOLS_OWNERSHIP_H
#define VGPROF_SYMBOLS_OWNERSHIP_H

#include <stdbool.h>

/* Whether a frame, inlined or not, is the user's own code. `name` is its demangled name, `file`
 * the source file that declares it, and `object` the path of the ELF object that it ran in; the
 * last two are NULL if unknown. Other installed libraries pass: sites/installed.h finds those. */
bool symbols_is_user_code(const char *name, const char *file, const char *object);

#endif
