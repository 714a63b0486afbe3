/* The names that callgrind gives to functions, which harnesses match. */
#ifndef VGPROF_SYMBOLS_CALLGRIND_NAME_H
#define VGPROF_SYMBOLS_CALLGRIND_NAME_H

#include <stdint.h>

/* Only C++ and Rust are demangled, and a clone keeps its suffix. Where `symbol` is empty, the name
 * is the address. Free it with g_free. */
char *symbols_callgrind_name(const char *symbol, uint64_t address);

#endif
