/* The control words of the SSE and x87 units, which every switch of coroutines saves and loads.
 * VEX keeps only their rounding modes, and converts by calls that cost more than their work. */
#ifndef VGPROF_TOOL_CODEGEN_CONTROL_WORDS_H
#define VGPROF_TOOL_CODEGEN_CONTROL_WORDS_H

#include "tool/codegen/value.h"

/* What VEX's function of that name returns, or NULL if it is none of those conversions. */
Value *control_words_call(const HChar *name, Value *const *arguments);

#endif
