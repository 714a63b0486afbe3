/* The shared host code for OP_FLAGS. It does the thunk's operation again, and takes the host's
 * flags. */
#ifndef VGPROF_TOOL_CODEGEN_FLAGS_ROUTINE_H
#define VGPROF_TOOL_CODEGEN_FLAGS_ROUTINE_H

#include <pub_tool_basics.h>

/* Emits it at the cursor, after the routines for calls of C, and returns its entry. */
const UChar *flags_routine_emit(void);

#endif
