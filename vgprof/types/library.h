/* Blocks that the standard libraries allocate, known by the names of the frames. */
#ifndef VGPROF_TYPES_LIBRARY_H
#define VGPROF_TYPES_LIBRARY_H

#include "types/clues.h"
#include "types/stack.h"

/* Whether the frames settle the type. If so, `clues` gets it. */
bool library_identify(Trail *trail, Clues *clues);

/* What people call a type that is internal to the library, or else a copy. Free with g_free. */
char *library_rename(const char *type);

#endif
