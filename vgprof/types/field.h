/* The field of a type that lies at an offset, by the name that the programmer gave it. */
#ifndef VGPROF_TYPES_FIELD_H
#define VGPROF_TYPES_FIELD_H

#include "types/directory.h"

typedef enum {
    FIELD_UNKNOWN, /* raw memory or padding; or the type is not described */
    FIELD_POINTER, /* or a union that may be one */
    FIELD_NUMBER,
} FieldContent;

/* The name starts with the outermost class that is the user's, without template arguments:
 * "Cache.slots[].page". It leaves out the insides of the standard libraries' classes and of D's
 * slices, so it is NULL if the offset is in no member of a class of the user's. In a closure it
 * starts with the variable: "session.history (captured)". */
typedef struct {
    char *name;
    FieldContent content;
} Field;

void field_clear(Field *field);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Field, field_clear)

/* False for a class of a standard library, and for what D's compilers describe as one. */
bool field_is_users(Die *class);

/* libstdc++ keeps the values of its nodes in arrays of bytes. Their type, if `class` is one. */
Die *field_find_buffered_type(Die *class);

/* `directory` has the definitions of the classes that `type`'s own unit only declares. */
Field field_at(Directory *directory, Die *type, uint64_t offset);

/* The same within a variable that a closure has captured. */
Field field_in_capture(Directory *directory, Die *variable, uint64_t offset);

#endif
