/* Sees the words of a flat block as a temporary plus a constant, to tell how far apart two
 * addresses are. */
#ifndef VGPROF_TOOL_INSTRUMENT_SUMS_H
#define VGPROF_TOOL_INSTRUMENT_SUMS_H

#include "tool/instrument/ir.h"

typedef struct {
    IRTemp base; /* IRTemp_INVALID if the word is just the constant */
    UWord offset;
} Sum;

void sums_begin_block(const IRSB *block);

/* `atom` is a word of that block's. */
Sum sums_of(const IRExpr *atom);

#endif
