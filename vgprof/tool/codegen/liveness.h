/* Decides what of a block is needed, in one pass from its end to its start.
 *
 * A word must be exact wherever something outside the block can see it: at an exit, at a call, and
 * at every access or division, since those may fault. A write is dropped only if another replaces
 * it before any of them. A constant that only faults can see becomes OP_PUT_LATE, which costs no
 * code. So does a step of a pinned word, such as the stack pointer's between two pushes. Loads stay
 * even if nothing uses them, for the sake of their faults.
 *
 * Two things may move, neither of them past anything that could tell:
 *
 * - The last load before an effect that uses it is *sunk*: it is done as a part of that effect.
 * - A value on its way to a pinned word gets that register as its *hint*. It may be computed there
 *   early, if nothing can see the word in between, which is so within one *epoch*. */
#ifndef VGPROF_TOOL_CODEGEN_LIVENESS_H
#define VGPROF_TOOL_CODEGEN_LIVENESS_H

#include "tool/codegen/value.h"

enum { NO_EPOCH = 0 };

/* Sets the fields of `values` that say so. Returns the number of values that are left. */
UInt liveness_analyse(void);

#endif
