/* D's symbols and types. Safe in any thread. */
#ifndef VGPROF_SYMBOLS_DEMANGLE_D_H
#define VGPROF_SYMBOLS_DEMANGLE_D_H

/* The qualified name with the parameters, to be freed with g_free; NULL if `symbol` is not D's. */
char *demangle_d_symbol(const char *symbol);

/* A bare type, as a TypeInfo has it: "AS4shop4Item" is "shop.Item[]". To be freed with g_free; NULL
 * if it is malformed. */
char *demangle_d_type(const char *mangled);

/* A copy of a demangled type that says string for immutable(char)[], and so on. */
char *demangle_d_use_aliases(const char *type);

#endif
