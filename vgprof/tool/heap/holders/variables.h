/* The global and thread-local variables of an object, from its symbols. They are read when they are
 * first asked for. Addresses are those of the ELF file. */
#ifndef VGPROF_TOOL_HOLDERS_VARIABLES_H
#define VGPROF_TOOL_HOLDERS_VARIABLES_H

#include "tool/code/object.h"

/* A variable, or the gap between two. */
typedef struct {
    Addr start;
    Addr end;
    const HChar *symbol; /* NULL for a gap */
} Variable;

/* All zeros if the file can no longer be read. */
typedef struct {
    Addr image_start; /* of all its segments */
    Addr start;       /* these two bound its writable segments */
    Addr end;
    SizeT tls_size;
} DataLayout;

DataLayout variables_layout(const Object *object);

/* The first finds constants and small variables too, and the second only what may be a pointer. */
Variable variables_find_any(const Object *object, Addr address);
Variable variables_find_global(const Object *object, Addr address);
Variable variables_find_thread_local(const Object *object, SizeT offset);

#endif
