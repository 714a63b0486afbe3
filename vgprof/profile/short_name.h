/* Names that fit on a line. A C++ or D name can run to thousands of characters, nearly all of them
 * template arguments and parameters. */
#ifndef VGPROF_PROFILE_SHORT_NAME_H
#define VGPROF_PROFILE_SHORT_NAME_H

#include "profile/profile.h"

/* The qualified name alone, with no return type, template arguments or parameters:
 * "std::vector::push_back". Free with g_free. */
char *short_name_strip(const char *name);

/* The name with its template arguments, but no return type or parameters. Free with g_free. */
char *short_name_drop_parameters(const char *name);

/* Adds to `forms` all that short_name_list may make of a name, before it adds a place or a number.
 */
void short_name_add_forms(GPtrArray *forms, const char *name);

/* The same text with "..." for all template arguments. Free with g_free. */
char *short_name_collapse(const char *name);

/* A type's name with as many levels of template arguments as fit on a line. Two types may have the
 * same one. Free with g_free. */
char *short_name_of_type(const char *name);

/* For each function, a short name that no other has. It keeps as much of the template arguments and
 * parameters as tells it from the others; a lambda or nested function also has its file and line.
 * Entry 0 is "". Free with g_strfreev. */
char **short_name_list(const Profile *profile);

#endif
