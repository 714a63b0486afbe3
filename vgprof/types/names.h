/* The names of C++ types and functions as text: taken apart, and written as people write them. */
#ifndef VGPROF_TYPES_NAMES_H
#define VGPROF_TYPES_NAMES_H

#include <glib.h>
#include <stdbool.h>

/* One spelling for a type, whether a compiler or the demangler wrote it: without the standard
 * library's inline namespaces and default template arguments, and with its usual aliases. A name
 * that is tidy already stays as it is. Free with g_free. */
char *name_tidy(const char *type);

/* A name that may end in template arguments: "std::map<int, long>". */
typedef struct {
    char *stem;       /* "std::map" */
    char **arguments; /* "int", "long", NULL */
    guint count;
} Template;

Template template_parse(const char *name);
void template_clear(Template *name);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Template, template_clear)

/* A demangled function's name, in two. */
typedef struct {
    char *scope; /* its class or namespace, tidied; "" if it has none */
    char *stem;  /* its own name, without template arguments or parameters */
} Member;

Member member_parse(const char *function);
void member_clear(Member *member);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Member, member_clear)

bool member_is_constructor(const Member *member);

#endif
