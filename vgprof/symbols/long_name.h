/* Keeps names within a length. A type that names another twice doubles its spelling at each level,
 * so a short symbol can stand for gigabytes. What is left out of a name is replaced by a mark:
 * "..." and a hash of it, so that different names stay different. Safe in any thread. */
#ifndef VGPROF_SYMBOLS_LONG_NAME_H
#define VGPROF_SYMBOLS_LONG_NAME_H

#include <glib.h>
#include <stdint.h>

enum { LONG_NAME_LIMIT = 16384 };

uint64_t long_name_hash(const char *text, size_t length);

/* Appends the mark for what has this hash. */
void long_name_append_mark(GString *text, uint64_t hash);

/* Appends `name`. If it is over the limit, marks take the place of its long lists of arguments, and
 * then, if need be, of its end. */
void long_name_append(GString *text, const char *name);

/* The same for a name from g_malloc, which the result replaces. NULL for NULL. */
char *long_name_shorten(char *name);

#endif
