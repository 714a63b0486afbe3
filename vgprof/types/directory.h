/* Finds classes by their names and variables by their addresses, anywhere in an object's DWARF. A
 * unit is read only when the units before it lack the answer. */
#ifndef VGPROF_TYPES_DIRECTORY_H
#define VGPROF_TYPES_DIRECTORY_H

#include "symbols/code.h"

/* It refers to the objects that it is shown, and must be freed before they are closed. */
typedef struct Directory Directory;

Directory *directory_new(void);
void directory_free(Directory *directory);

/* The definition of the class of that name, as a block's type has it, or NULL. The first looks in
 * the unit with this root, and the second in all of that unit's object. */
Die *directory_find_in_unit(Directory *directory, Die *root, const char *name);
Die *directory_find_in_object(Directory *directory, Die *root, const char *name);

/* `type` without its typedefs and qualifiers; and if that is only declared, its definition. */
Die *directory_define(Directory *directory, Die *type);

/* The variable that starts at the address, which for a thread-local one is within the object's
 * thread-local data. Or NULL. */
Die *directory_find_variable(Directory *directory, Code *code, uint64_t address,
                             bool is_thread_local);

/* A class's qualified name, in the style of its language. Free with g_free. */
char *directory_spell(Die *class);

/* The last part of a qualified name, without its template arguments. Free with g_free. */
char *directory_bare_name(const char *name);

#endif
