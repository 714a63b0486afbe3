/* Turns the stretches of a raw record into a profile's lines. */
#ifndef VGPROF_SYMBOLIZER_LINES_H
#define VGPROF_SYMBOLIZER_LINES_H

#include "symbolizer/tree.h"

/* Comes after all segments. Where a function ran in one context only, this also moves the
 * costs of its inlined bodies to their own frames. */
void lines_add(Naming *naming, const TreeUses *uses);

#endif
