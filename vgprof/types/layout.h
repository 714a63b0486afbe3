/* What DWARF's types are made of. Like those of symbols/die.h, these functions take NULL. */
#ifndef VGPROF_TYPES_LAYOUT_H
#define VGPROF_TYPES_LAYOUT_H

#include "symbols/die.h"

/* Without typedefs, const and the like. NULL stands for void. */
Die *layout_plain(Die *type);

/* The same, and without even a typedef that is the type's only name. */
Die *layout_definition(Die *type);

/* Where a base or a member is. False for any other child of a class, and for one that lies where
 * only the running program knows. */
bool layout_find_offset(Die *child, uint64_t *offset);

/* The same for any member, which for a bit-field is where its storage unit begins. */
bool layout_read_location(Die *child, uint64_t *offset);

/* The rest take any type, and return plain ones. */

/* The tidy name. Free with g_free. */
char *layout_name(Die *type);

/* 0 if it is unknown, as for a class that is only declared. */
uint64_t layout_size(Die *type);

bool layout_is_class(Die *type);
bool layout_is_pointer(Die *type); /* or a reference */
bool layout_is_byte(Die *type);    /* a type in which programs handle raw memory */

/* What a pointer points to; NULL for void, a function, or what is no pointer. */
Die *layout_pointee(Die *type);

typedef struct {
    Die *types[8]; /* NULL for void */
    unsigned count;
} Pointees;

/* What the pointer that lies `offset` bytes into a `type` points to: nothing if there is none, and
 * several types if it is in a union. If `is_indexed`, an unknown number of elements of an array is
 * added to the offset. */
Pointees layout_pointees_at(Die *type, uint64_t offset, bool is_indexed);

/* Whether `outer` is, or starts with, a base, member or element of this tidy name. */
bool layout_starts_with(Die *outer, const char *name);

/* Whether it does, and has another name itself. */
bool layout_wraps(Die *outer, const char *name);

/* Whether `outer` is, or has anywhere, a base, member or element of this tidy name. */
bool layout_contains(Die *outer, const char *name);

/* Whether `longer` begins by repeating the members of `header`, as C's structs of one family do. */
bool layout_extends(Die *longer, Die *header);

bool layout_is_constructor(Die *class, Die *function);

/* The class that `function` constructs, or NULL. */
Die *layout_constructed_class(Die *function);

bool layout_has_base(Die *type);
bool layout_has_constructor(Die *type); /* that the source declares */
bool layout_is_polymorphic(Die *type);

/* Where the array of no fixed length that ends a struct starts, or 0 if it has none. */
uint64_t layout_flexible_offset(Die *type);

#endif
