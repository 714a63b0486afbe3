/* Turns the holders of a raw record into those of a profile, with the names of variables, fields
 * and types. */
#ifndef VGPROF_SYMBOLIZER_HOLDERS_H
#define VGPROF_SYMBOLIZER_HOLDERS_H

#include "symbolizer/heap.h"

/* `heap` has just been given the record's last segment, whose nodes have these `contexts`. */
void holders_add_trees(Naming *naming, Heap *heap, const uint32_t *contexts);

#endif
