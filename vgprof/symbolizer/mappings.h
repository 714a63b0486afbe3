/* Turns what a raw record says of the memory around the heap, its mappings and its stacks, into
 * heap rows that have no blocks. */
#ifndef VGPROF_SYMBOLIZER_MAPPINGS_H
#define VGPROF_SYMBOLIZER_MAPPINGS_H

#include "symbolizer/naming.h"

/* `contexts` has the context of each node of the record's last segment. */
void mappings_add(const Naming *naming, const uint32_t *contexts);

#endif
