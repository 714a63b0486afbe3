/* VEX writes %al or %ax with a narrow store, and a later load of the whole register must then wait
 * until that store has reached the cache: some 20 cycles after each setcc. */
#ifndef VGPROF_TOOL_NARROW_WRITES_H
#define VGPROF_TOOL_NARROW_WRITES_H

#include "tool/instrument/ir.h"

/* What to put in the register at `offset` so that all of it is written. Adds the IR for that. */
IRExpr *narrow_writes_widen(IRSB *block, Int offset, IRExpr *value);

#endif
