/* From a linker's symbol to the name that people know: C++, D and Rust. Safe in any thread. */
#ifndef VGPROF_SYMBOLS_DEMANGLE_H
#define VGPROF_SYMBOLS_DEMANGLE_H

#include <stdbool.h>

/* The qualified name of `symbol`, with its parameters in C++ and D, to be freed with g_free. A
 * symbol that is not mangled, or is malformed, is its own name. No name is longer than
 * symbols/long_name.h allows.
 *
 * What only the compiler and linker care for is left out: a symbol version (@GLIBC_2.2.5), Rust's
 * hash, and the suffixes of clones (.isra.0, .constprop.1, .part.0, .cold, .lto_priv.0, .llvm.123).
 * So a function, its clones and its inlined copies have one name. */
char *symbols_demangle(const char *symbol);

/* The same for a variable, without the number that gcc gives a static one in a function of C. */
char *symbols_demangle_variable(const char *symbol);

/* The same with the suffixes of clones, as callgrind has it. NULL if `symbol` is its own name. */
char *symbols_demangle_whole(const char *symbol);

/* Whether `symbol` is a piece that the compiler split off a function (.part.0). To enter it from
 * a frame of that function, inlined or not, is to go on in that frame: the source has no call. */
bool symbols_is_split_part(const char *symbol);

/* The rest of a demangled name, after the return type that a C++ function template's starts with.
 */
const char *symbols_skip_return_type(const char *name);

#endif
