/* What the declaration of a C or C++ function says of the memory that it takes and gives. */
#ifndef VGPROF_SITES_SIGNATURE_H
#define VGPROF_SITES_SIGNATURE_H

#include "sites/dataflow.h"

typedef enum {
    ROLE_OTHER,
    ROLE_INTEGER,
    ROLE_SIZE,   /* an integer that is as wide as size_t, or is named like a size */
    ROLE_RAW,    /* void * */
    ROLE_BYTES,  /* char * and the like */
    ROLE_OUTPUT, /* void ** */
    ROLE_OBJECT, /* a pointer to a struct or class */
    ROLE_POINTER,
    ROLE_COUNT,
} Role;

typedef struct {
    Role result;
    unsigned counts[ROLE_COUNT];     /* of the parameters in the source */
    Arguments arguments[ROLE_COUNT]; /* that hold them, in a function that is not inlined */
    bool has_lost_size;              /* the compiler has put a constant in the place of one */
} Signature;

/* Whether the function has a result or parameters in the DWARF. With -g1 none has. */
bool signature_is_described(Die *function);

/* Of an inlined call, or of the function that begins at `entry`. */
Signature signature_read(Die *function, uint64_t entry);

/* The values of the sizes that a function or an inlined call was given, in that state of the
 * machine. Returns a GArray of Held. */
GArray *signature_find_sizes(const Scope *call, const Machine *machine);

/* Whether the function has a variable that points to a struct or class of `size` bytes, or of any
 * size if that is 0. */
bool signature_has_object_variable(Die *function, uint64_t size);

#endif
