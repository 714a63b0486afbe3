#include "config.h"

#include "symbols/ownership.h"

#include <glib.h>

#include "symbols/demangle.h"
#include "symbols/language.h"

/* C's functions that allocate for their caller, which a static program has without a file. */
static const char *const NAMES[] = {
    "malloc",
    "calloc",
    "realloc",
    "reallocarray",
    "free",
    "memalign",
    "aligned_alloc",
    "posix_memalign",
    "valloc",
    "pvalloc",
    "mallocx",
    "rallocx",
    "xallocx",
    "dallocx",
    "sdallocx",
    "strdup",
    "strndup",
    "wcsdup",
    "asprintf",
    "vasprintf",
    "getline",
    "getdelim",
    "realpath",
    "getcwd",
    "fopen",
    "fopen64",
    "fdopen",
    "fclose",
    "fmemopen",
    "open_memstream",
    "opendir",
    "alloc_dir",
    "closedir",
    "scandir",
    "qsort",
    "qsort_r",
    "printf",
    "fprintf",
    "vfprintf",
    "puts",
    "fputs",
    "putchar",
    "fputc",
    "putc",
    "fwrite",
    "fread",
    "fgets",
    "getc",
    "fgetc",
    "getchar",
    "scanf",
    "fscanf",
    "overflow",
    "uflow",
    "underflow",
    "setenv",
    "add_to_environ",
    "setlocale",
    "localtime",
    "localtime_r",
    "tzset_internal",
    "pthread_create",
    "allocate_dtv",
    "allocate_stack",
    "start_thread",
    "clone",
    "clone3",
    "exit",
    "run_exit_handlers",
    "_start",
    NULL,
};

/* Rust's methods on types without a path: <T as core::clone::Clone>::clone. */
static bool is_generic_rust_method(const char *name)
{
    const char *const trait = name[0] == '<' ? strstr(name, " as ") : NULL;
    return trait && !g_strstr_len(name, trait - name, "::") &&
           (g_str_has_prefix(trait, " as core::") || g_str_has_prefix(trait, " as alloc::") ||
            g_str_has_prefix(trait, " as std::"));
}

/* Whether a file is certainly none of glibc's or an allocator's, whose names are plain words that
 * a program may use too. Distributions record their sources by relative paths. */
static bool is_local_source(const char *file)
{
    return file && g_path_is_absolute(file) && !strstr(file, "glibc") && !strstr(file, "malloc");
}

static bool is_allocator_name(const char *name)
{
    return g_str_has_suffix(name, "alloc") || g_str_equal(name, "free");
}

bool symbols_is_user_code(const char *name, const char *file, const char *object)
{
    const char *const slash = object ? strrchr(object, '/') : NULL;
    if (object && language_has_object(slash ? slash + 1 : object))
        return false;
    if (file && language_has_source(file))
        return false;

    const char *const qualified = symbols_skip_return_type(name);
    if (g_str_has_prefix(qualified, "operator new") ||
        g_str_has_prefix(qualified, "operator delete"))
        return false;
    const bool is_c_name = !strpbrk(name, ":.(");
    if (is_c_name && is_local_source(file))
        return !(is_allocator_name(name) && g_strv_contains(NAMES, name)) &&
               !g_str_has_prefix(name, "_d_") && !g_str_has_prefix(name, "__rust_");
    return !language_has_function(qualified) && !is_generic_rust_method(name) &&
           !g_strv_contains(NAMES, g_str_has_prefix(name, "__") ? name + 2 : name);
}
