/* The call of a hook, at the entry of a function that the collector watches.
 *
 * The guards read only the first argument and the collector's own memory, and write only the
 * latter. So they cannot fault, and the program sees nothing of them. */
#ifndef VGPROF_TOOL_INSTRUMENT_HOOKS_H
#define VGPROF_TOOL_INSTRUMENT_HOOKS_H

#include "tool/code/hook.h"

void hooks_add_call(const Hook *hook);

#endif
