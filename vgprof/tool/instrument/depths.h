/* --stacks=yes: tells heap/depth.h of the stack pointers that may be the lowest yet. */
#ifndef VGPROF_TOOL_INSTRUMENT_DEPTHS_H
#define VGPROF_TOOL_INSTRUMENT_DEPTHS_H

#include "tool/instrument/ir.h"

/* For a value that is about to be put in the stack pointer. `sp` is an atom. */
void depths_note_pointer(IRExpr *sp);

#endif
