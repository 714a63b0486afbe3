/* The languages that vgprof knows, each a row of one table: how its functions are named, what its
 * library is, and whether it has a garbage collector of its own. */
#ifndef VGPROF_SYMBOLS_LANGUAGE_H
#define VGPROF_SYMBOLS_LANGUAGE_H

#include <stdbool.h>
#include <stdint.h>

/* Demanglers are tried in this order. Rust's older symbols are valid C++ as well. */
typedef enum {
    LANGUAGE_OTHER,
    LANGUAGE_C,
    LANGUAGE_D,
    LANGUAGE_RUST,
    LANGUAGE_CXX,
    LANGUAGE_COUNT,
} Language;

/* A list ends with NULL or 0, and one that is left out is empty. */
typedef struct {
    const uint16_t *dwarf_codes; /* values of DW_AT_language */
    /* Returns a name to be freed with g_free, or NULL if the symbol is not of this language. */
    char *(*demangle)(const char *symbol);

    /* Its standard library, runtime and usual allocators. */
    const char *const *library_objects; /* how their file names begin */
    const char *const *library_folders; /* parts of the paths of their sources and headers */
    const char *const *library_names;   /* how the names of their functions begin */

    /* Its garbage collector. */
    const char *const *collector_names; /* how the names of its functions begin */
    const char *collection_symbol; /* a part of the symbol of the function that is one collection */
} LanguageFacts;

extern const LanguageFacts languages[LANGUAGE_COUNT];

Language language_of_dwarf_code(uint64_t code);

/* The language whose own garbage collector has the function of that name, or LANGUAGE_OTHER. The
 * kind of a heap does not tell, since a collector may also be a library for any language. */
Language language_of_collector(const char *function_name);

/* Whether one call of the function is one garbage collection. */
bool language_is_collection(const char *symbol);

/* Whether it belongs to the library of any language. */
bool language_has_object(const char *file_name);
bool language_has_source(const char *path);
bool language_has_function(const char *qualified_name);

#endif
