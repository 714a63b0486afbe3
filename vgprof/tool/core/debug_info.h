/* Keeps the core from reading symbols until it needs them. */
#ifndef VGPROF_TOOL_CORE_DEBUG_INFO_H
#define VGPROF_TOOL_CORE_DEBUG_INFO_H

#include <pub_tool_basics.h>

/* The core reads no symbols until this is called, since that takes longer than a short program
 * runs. It needs them for function wrappers, and for the backtraces that it prints. */
void core_read_symbols(void);

#endif
