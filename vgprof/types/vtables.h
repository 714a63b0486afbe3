/* The class that a vtable belongs to, and its size. This needs no DWARF, and with RTTI no symbols:
 * the layout is the Itanium C++ ABI's. */
#ifndef VGPROF_TYPES_VTABLES_H
#define VGPROF_TYPES_VTABLES_H

#include "symbols/code.h"

typedef struct {
    char *name;    /* tidy */
    uint64_t size; /* 0 if unknown */
    Die *type;     /* or NULL */
} PolymorphicClass;

typedef struct Vtables Vtables;

Vtables *vtables_new(void);
void vtables_free(Vtables *vtables);

/* The class of the objects that start with `address`, or NULL if it is no vtable's. */
const PolymorphicClass *vtables_class_at(Vtables *vtables, Code *code, uint64_t address);

/* The class of a block of `size` bytes that the function at `entry` freed, if that was certainly
 * the function's own object and the function is the deleting destructor of one class. Or NULL. */
const PolymorphicClass *vtables_class_deleted_by(Vtables *vtables, Code *code, uint64_t entry,
                                                 bool by_tail_call, uint64_t size);

#endif
