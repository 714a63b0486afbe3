#include "config.h"

#include "symbols/ownership.h"

#include <glib.h>

#include "symbols/demangle.h"

static const char *const OBJECT_PREFIXES[] = {
    "libc.so",     "libc-2.",     "ld-linux",     "ld-2.",      "ld-musl",     "libm.so",
    "libpthread",  "libdl.so",    "librt.so",     "libresolv.", "libnss_",     "libstdc++.",
    "libc++.",     "libc++abi.",  "libgcc_s.",    "libgomp.",   "libomp.",     "libdruntime",
    "libphobos2",  "libgphobos.", "libgdruntime", "libstd-",    "libjemalloc", "libtcmalloc",
    "libmimalloc", "vgpreload_",  NULL,
};

/* Where the headers and sources of the standard libraries and runtimes are, or were built. */
static const char *const FILE_PARTS[] = {
    "/include/c++/", "/libstdc++-v3/",   "/libcxx/",           "/libcxxabi/", "/include/d/",
    "/libphobos/",   "/druntime/",       "/runtime/phobos/",   "/rustc/",     "/rust/deps/",
    "/rustlib/src/", "-linux-gnu/bits/", "/usr/include/bits/", NULL,
};

static const char *const NAME_PREFIXES[] = {
    /* C++ */
    "std::",
    "__gnu_cxx::",
    "__gnu_debug::",
    "__gnu_norm::",
    "__cxxabiv1::",
    "__cxa_",
    "operator new",
    "operator delete",
    /* Rust, where the name of a trait's method starts with its type */
    "core::",
    "alloc::",
    "hashbrown::",
    "<std::",
    "<core::",
    "<alloc::",
    "<hashbrown::",
    "__rust_",
    "__rdl_",
    "__rg_",
    "__rustc::",
    /* D */
    "core.",
    "std.",
    "rt.",
    "object.",
    "gc.",
    "gcc.",
    "ldc.",
    "etc.",
    "_d_",
    "_aa",
    "_aApply",
    "_adSort",
    "__alloca",
    "__dmd_",
    "_memset",
    "_THUNK",
    "gc_",
    "rt_",
    /* glibc linked statically, and other allocators */
    "__libc_",
    "__GI_",
    "_IO_",
    "_int_",
    "_dl_",
    "_nl_",
    "__nptl_",
    "__pthread_",
    "__vfprintf",
    "__vfscanf",
    "__vasprintf",
    "__asprintf",
    "__printf_",
    "__fopen",
    "__tz",
    "__gconv",
    "je_",
    "_rjem_",
    "tc_",
    "mi_",
    "_mi_",
    "tcmalloc::",
    "TCMallocInternal",
    "snmalloc::",
    "g_malloc",
    "g_realloc",
    "g_try_malloc",
    "g_try_realloc",
    "g_slice_",
    NULL,
};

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

static bool has_any_prefix(const char *text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (g_str_has_prefix(text, *prefixes))
            return true;
    return false;
}

static bool has_any_part(const char *text, const char *const *parts)
{
    for (; *parts; parts++)
        if (strstr(text, *parts))
            return true;
    return false;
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
    if (object && has_any_prefix(slash ? slash + 1 : object, OBJECT_PREFIXES))
        return false;
    if (file && has_any_part(file, FILE_PARTS))
        return false;

    const char *const qualified = symbols_skip_return_type(name);
    if (g_str_has_prefix(qualified, "operator new") ||
        g_str_has_prefix(qualified, "operator delete"))
        return false;
    const bool is_c_name = !strpbrk(name, ":.(");
    if (is_c_name && is_local_source(file))
        return !(is_allocator_name(name) && g_strv_contains(NAMES, name)) &&
               !g_str_has_prefix(name, "_d_") && !g_str_has_prefix(name, "__rust_");
    return !has_any_prefix(qualified, NAME_PREFIXES) && !is_generic_rust_method(name) &&
           !g_strv_contains(NAMES, g_str_has_prefix(name, "__") ? name + 2 : name);
}
