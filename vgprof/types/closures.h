/* Where a closure keeps the variables that it has captured. */
#ifndef VGPROF_TYPES_CLOSURES_H
#define VGPROF_TYPES_CLOSURES_H

#include "symbols/code.h"

/* Whether it is the class of a C++ lambda, or the struct that GDC and DMD make of a closure. */
bool closure_is_class(Die *class);

/* The variable that a member of such a class holds; NULL if it only links to an outer closure. */
const char *closure_name_capture(Die *member);

/* The class of a C++ lambda with that name and size that a variable of `scope` has or refers to.
 * NULL if there is none. */
Die *closure_find_lambda(const Scope *scope, const char *name, uint64_t size);

/* The struct for the closure that the D function of `scope` makes. NULL if there is none. */
Die *closure_find_frame(const Scope *scope);

typedef struct {
    Die *variable;   /* NULL if none is known to be there */
    uint64_t offset; /* within it */
} Capture;

/* LDC describes no struct. This is what lies at `offset` of the closure that `function` makes. */
Capture closure_find_capture(Die *function, uint64_t offset);

#endif
