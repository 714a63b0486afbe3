/* What an address that is in no heap block belongs to: a global variable, a stack, or neither. */
#ifndef VGPROF_TOOL_HEAP_STATIC_MEMORY_H
#define VGPROF_TOOL_HEAP_STATIC_MEMORY_H

#include "tool/heap/datum.h"

/* An earlier answer, and where it holds. All zeros is none. */
typedef struct {
    Addr start;
    SizeT size;
    UInt generation;
    Datum datum;
} StaticRange;

/* `before_change` is called before the answers change. */
void static_memory_init(void (*before_change)(void));

/* The running thread has begun to use a stack that is in no block. */
void static_memory_add_stack(Addr sp);

/* The result is in `recent`, which spares a search if it holds the address already. */
const Datum *static_memory_find(Addr address, StaticRange *recent);

#endif
