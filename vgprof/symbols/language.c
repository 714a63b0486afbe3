#include "config.h"

#include "symbols/language.h"

#include <dwarf.h>
#include <glib.h>

#include "symbols/demangle_d.h"
#include "symbols/demangle_iberty.h"

/* Older headers lack the names of the latest standards. */
enum { LANG_CXX_17 = 0x2a, LANG_CXX_20 = 0x2b, LANG_C17 = 0x2c };

#define CODES(...) ((const uint16_t[]){__VA_ARGS__, 0})
#define TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})

const LanguageFacts languages[LANGUAGE_COUNT] = {
    [LANGUAGE_C] =
        {
            .dwarf_codes = CODES(DW_LANG_C, DW_LANG_C89, DW_LANG_C99, DW_LANG_C11, LANG_C17),
            .library_objects =
                TEXTS("libc.so", "libc-2.", "ld-linux", "ld-2.", "ld-musl", "libm.so", "libpthread",
                      "libdl.so", "librt.so", "libresolv.", "libnss_", "libgcc_s.", "libgomp.",
                      "libomp.", "libjemalloc", "libtcmalloc", "libmimalloc", "vgpreload_",
                      "libgc.so", "libgccpp.so"),
            .library_folders = TEXTS("-linux-gnu/bits/", "/usr/include/bits/"),
            .library_names =
                TEXTS("__libc_", "__GI_", "_IO_", "_int_", "_dl_", "_nl_", "__nptl_", "__pthread_",
                      "__vfprintf", "__vfscanf", "__vasprintf", "__asprintf", "__printf_",
                      "__fopen", "__tz", "__gconv", "je_", "_rjem_", "tc_", "mi_", "_mi_",
                      "tcmalloc::", "TCMallocInternal", "snmalloc::", "g_malloc", "g_realloc",
                      "g_try_malloc", "g_try_realloc", "g_slice_", "GC_"),
            .collector_names = TEXTS("GC_"),
        },
    [LANGUAGE_D] =
        {
            .dwarf_codes = CODES(DW_LANG_D),
            .demangle = demangle_d_symbol,
            .library_objects = TEXTS("libdruntime", "libphobos2", "libgphobos.", "libgdruntime"),
            .library_folders =
                TEXTS("/include/d/", "/libphobos/", "/druntime/", "/runtime/phobos/"),
            .library_names = TEXTS("core.", "std.", "rt.", "object.", "gc.", "gcc.", "ldc.", "etc.",
                                   "_d_", "_aa", "_aApply", "_adSort", "__alloca", "__dmd_",
                                   "_memset", "_THUNK", "gc_", "rt_"),
            .collector_names = TEXTS("gc_", "core.internal.gc."),
            .collection_symbol = "3Gcx11fullcollect",
        },
    [LANGUAGE_RUST] =
        {
            .dwarf_codes = CODES(DW_LANG_Rust),
            .demangle = demangle_rust_symbol,
            .library_objects = TEXTS("libstd-"),
            .library_folders = TEXTS("/rustc/", "/rust/deps/", "/rustlib/src/", "/usr/src/rustc-"),
            /* The name of a trait's method starts with its type. */
            .library_names =
                TEXTS("core::", "alloc::", "hashbrown::", "<std::", "<core::", "<alloc::",
                      "<hashbrown::", "__rust_", "__rdl_", "__rg_", "__rustc::"),
        },
    [LANGUAGE_CXX] =
        {
            .dwarf_codes =
                CODES(DW_LANG_C_plus_plus, DW_LANG_C_plus_plus_03, DW_LANG_C_plus_plus_11,
                      DW_LANG_C_plus_plus_14, LANG_CXX_17, LANG_CXX_20),
            .demangle = demangle_cxx_symbol,
            .library_objects = TEXTS("libstdc++.", "libc++.", "libc++abi."),
            .library_folders = TEXTS("/include/c++/", "/libstdc++-v3/", "/libcxx/", "/libcxxabi/"),
            .library_names = TEXTS("std::", "__gnu_cxx::", "__gnu_debug::", "__gnu_norm::",
                                   "__cxxabiv1::", "__cxa_", "operator new", "operator delete"),
        },
};

static bool has_any_prefix(const char *text, const char *const *prefixes)
{
    for (; prefixes && *prefixes; prefixes++)
        if (*text == **prefixes && g_str_has_prefix(text, *prefixes))
            return true;
    return false;
}

Language language_of_dwarf_code(uint64_t code)
{
    for (Language language = 0; language < LANGUAGE_COUNT; language++)
        for (const uint16_t *each = languages[language].dwarf_codes; each && *each; each++)
            if (*each == code)
                return language;
    return LANGUAGE_OTHER;
}

Language language_of_collector(const char *function_name)
{
    for (Language language = 0; language < LANGUAGE_COUNT; language++)
        if (has_any_prefix(function_name, languages[language].collector_names))
            return language;
    return LANGUAGE_OTHER;
}

bool language_is_collection(const char *symbol)
{
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        const char *const part = languages[language].collection_symbol;
        const char *const found = part ? strstr(symbol, part) : NULL;
        /* A digit begins the name of a function that is nested in it. */
        if (found && !g_ascii_isdigit(found[strlen(part)]))
            return true;
    }
    return false;
}

bool language_has_object(const char *file_name)
{
    for (Language language = 0; language < LANGUAGE_COUNT; language++)
        if (has_any_prefix(file_name, languages[language].library_objects))
            return true;
    return false;
}

bool language_has_source(const char *path)
{
    for (Language language = 0; language < LANGUAGE_COUNT; language++)
        for (const char *const *part = languages[language].library_folders; part && *part; part++)
            if (strstr(path, *part))
                return true;
    return false;
}

bool language_has_function(const char *qualified_name)
{
    for (Language language = 0; language < LANGUAGE_COUNT; language++)
        if (has_any_prefix(qualified_name, languages[language].library_names))
            return true;
    return false;
}
