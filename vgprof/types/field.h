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
 * slices, so it is NULL if the offset is in no member of a class of the user's. */
typedef struct {
    char *name;
    FieldContent content;
} Field;

void field_clear(Field *field);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Field, field_clear)

/* `directory` has the definitions of the classes that `type`'s own unit only declares. */
Field field_at(Directory *directory, Die *type, uint64_t offset);

#endif
