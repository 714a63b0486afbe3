/* Blocks that the standard libraries allocate, known by the names of the frames. */
#ifndef VGPROF_TYPES_LIBRARY_H
#define VGPROF_TYPES_LIBRARY_H

#include "types/clues.h"
#include "types/stack.h"

/* Whether the frames settle the type. If so, `clues` gets it. */
bool library_identify(Trail *trail, Clues *clues);

/* The name of a block of elements of this type, if it can be one of Clues.container. Or NULL. Free
 * with g_free. */
char *library_name_in(const char *container, const char *element);

/* What people call a type that is internal to the library, or else a copy. Free with g_free. */
char *library_rename(const char *type);

#endif
