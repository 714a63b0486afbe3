/* The symbols of C++ and Rust, by libiberty's demanglers, in bounded time and memory. Each result
 * is to be freed with g_free, and is NULL if the symbol is of another language, is malformed, or
 * has a name that cannot be brought near the limit of symbols/long_name.h. Safe in any thread. */
#ifndef VGPROF_SYMBOLS_DEMANGLE_IBERTY_H
#define VGPROF_SYMBOLS_DEMANGLE_IBERTY_H

char *demangle_cxx_symbol(const char *symbol);
char *demangle_rust_symbol(const char *symbol);

#endif
