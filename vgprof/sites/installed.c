#include "config.h"

#include "sites/installed.h"

#include <glib.h>

#include "symbols/demangle.h"

/* A package is the folder that the first group matches. */
typedef enum {
    /* It holds a package and nothing else. */
    PLACE_STORE,
    /* Headers or objects are installed in it. A project's own tree may look the same. */
    PLACE_PREFIX,
    PLACE_COUNT,
} Place;

static const char *const PLACE_PATTERNS[PLACE_COUNT] = {
    [PLACE_STORE] = "^(?|"
                    "(/usr(?:/local)?/include(?:/[^/]+(?=/))?)/|"
                    "((?:/usr|/usr/local)?/lib(?:32|64)?(?:/[^/]+(?=/))?)/|"
                    "(/(?:nix|gnu)/store/[^/]+)/|"
                    "(.*/\\.conan2?/(?:data|p/b|p)/[^/]+)/|"
                    "(.*/(?:vcpkg_installed|vcpkg/installed|_deps|\\.dub/packages)/[^/]+)/|"
                    "(.*/(?:boost|eigen|abseil)[^/]*)/(?:boost|Eigen|absl)/|"
                    "(.*/cargo/registry/src/[^/]+/[^/]+)/|"
                    "(.*/\\.cargo/(?:registry/src|git/checkouts)/[^/]+/[^/]+)/)",
    [PLACE_PREFIX] = "^(?|"
                     "(.*)/include/(?:boost|absl|eigen3|Eigen|qt[56]?|Qt[A-Z]\\w*)/|"
                     "(.*)/lib(?:64)?/lib(?:Qt[56]|boost_|absl_)[^/]*$|"
                     "(/opt/.+?|.*/\\.local|.*/(?:\\.?conda|[a-z]+conda\\d|miniforge\\d|micromamba|"
                     "\\.linuxbrew|spack/opt)(?:/.+?)?)/(?:include|lib|lib64)/)",
};

/* Of libraries that are linked statically, without their debug information. */
static const char *const NAMESPACES[] = {"absl::", "boost::", "Eigen::"};

struct Installed {
    GHashTable *packages;   /* path -> Package */
    GPtrArray *main_files;  /* the sources that have a main function */
    GHashTable *own_files;  /* the sources that are in no package */
    GHashTable *verdicts;   /* path -> whether it is in a package of others */
    GHashTable *is_present; /* source -> whether this machine has it */
    const char *program;    /* NULL until it is known */
    bool has_own_object;    /* that is in no package */
};

typedef struct {
    char *folder; /* with a final slash; NULL if the path is in none */
    Place place;
} Package;

static void free_package(void *data)
{
    Package *const package = data;
    g_free(package->folder);
    g_free(package);
}

Installed *installed_new(void)
{
    Installed *const installed = g_new(Installed, 1);
    *installed = (Installed){
        .packages = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_package),
        .main_files = g_ptr_array_new(),
        .own_files = g_hash_table_new(g_str_hash, g_str_equal),
        .verdicts = g_hash_table_new(g_str_hash, g_str_equal),
        .is_present = g_hash_table_new(g_str_hash, g_str_equal),
    };
    return installed;
}

void installed_free(Installed *installed)
{
    g_hash_table_unref(installed->packages);
    g_ptr_array_unref(installed->main_files);
    g_hash_table_unref(installed->own_files);
    g_hash_table_unref(installed->verdicts);
    g_hash_table_unref(installed->is_present);
    g_free(installed);
}

/* clang reaches the system's headers by way of /usr/bin/../lib/gcc/../../include. */
static char *tidy(const char *path)
{
    return g_path_is_absolute(path) ? g_canonicalize_filename(path, NULL) : g_strdup(path);
}

/* Compiled once, since one process may symbolize thousands of dumps. */
static const GRegex *regex_of(Place place)
{
    static GRegex *regexes[PLACE_COUNT];
    if (g_once_init_enter(&regexes[place]))
        g_once_init_leave(&regexes[place],
                          g_regex_new(PLACE_PATTERNS[place], G_REGEX_RAW, 0, NULL));
    return regexes[place];
}

static const Package *package_of(Installed *installed, const char *path)
{
    Package *package = g_hash_table_lookup(installed->packages, path);
    if (package)
        return package;
    package = g_new0(Package, 1);
    g_autofree char *tidied = tidy(path);
    for (Place place = 0; place < PLACE_COUNT && !package->folder; place++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(regex_of(place), tidied, 0, &match)) {
            g_autofree char *folder = g_match_info_fetch(match, 1);
            *package = (Package){g_strconcat(folder, "/", NULL), place};
        }
    }
    g_hash_table_insert(installed->packages, (void *)path, package);
    return package;
}

static bool is_main(const char *name)
{
    return g_str_equal(name, "main") || g_str_equal(name, "D main") ||
           g_str_has_suffix(name, "::main");
}

/* A program that a package manager has put in a bin folder. */
static bool is_installed_program(const char *path)
{
    return g_str_has_prefix(path, "/usr/bin/") || g_str_has_prefix(path, "/usr/sbin/") ||
           g_str_has_prefix(path, "/usr/local/bin/") || g_str_has_prefix(path, "/usr/libexec/");
}

void installed_note(Installed *installed, const InstalledQuery *function)
{
    if (function->file && is_main(function->name))
        g_ptr_array_add(installed->main_files, (void *)function->file);
    if (function->file && !package_of(installed, function->file)->folder)
        g_hash_table_add(installed->own_files, (void *)function->file);
    if (function->is_in_program)
        installed->program = function->object;
    installed->has_own_object |=
        !package_of(installed, function->object)->folder && !is_installed_program(function->object);
}

static bool is_within(const char *path, const char *folder)
{
    g_autofree char *tidied = tidy(path);
    return g_str_has_prefix(tidied, folder);
}

/* The user works on a package if the program begins in it, or if it has sources beside its
 * headers. */
static bool is_users(const Installed *installed, const Package *package)
{
    for (guint i = 0; i < installed->main_files->len; i++)
        if (is_within(installed->main_files->pdata[i], package->folder))
            return true;
    GHashTableIter files;
    g_hash_table_iter_init(&files, installed->own_files);
    for (void *file; package->place == PLACE_PREFIX && g_hash_table_iter_next(&files, &file, NULL);)
        if (is_within(file, package->folder))
            return true;
    return false;
}

static bool is_in_others_package(Installed *installed, const char *path)
{
    const Package *const package = package_of(installed, path);
    if (!package->folder)
        return false;
    void *verdict = NULL;
    if (!g_hash_table_lookup_extended(installed->verdicts, package->folder, NULL, &verdict)) {
        verdict = GINT_TO_POINTER(!is_users(installed, package));
        g_hash_table_insert(installed->verdicts, package->folder, verdict);
    }
    return verdict;
}

/* Whether the function was compiled on this machine, as by someone who then installed it. */
static bool has_local_source(Installed *installed, const char *file)
{
    if (!file || !g_path_is_absolute(file) || g_str_has_prefix(file, "/usr/src/debug/"))
        return false;
    void *is_present = NULL;
    if (!g_hash_table_lookup_extended(installed->is_present, file, NULL, &is_present)) {
        is_present = GINT_TO_POINTER(g_file_test(file, G_FILE_TEST_EXISTS));
        g_hash_table_insert(installed->is_present, (void *)file, is_present);
    }
    return is_present;
}

static bool is_in_known_namespace(const char *name)
{
    const char *const qualified = symbols_skip_return_type(name);
    for (size_t i = 0; i < G_N_ELEMENTS(NAMESPACES); i++)
        if (g_str_has_prefix(qualified, NAMESPACES[i]))
            return true;
    return false;
}

static bool is_beside_program(Installed *installed, const char *object)
{
    return installed->program &&
           is_within(installed->program, package_of(installed, object)->folder);
}

/* Where nothing of the user's ran, the installed program and its libraries are what they study. */
bool installed_is_third_party(Installed *installed, const InstalledQuery *function)
{
    if (function->file ? is_in_others_package(installed, function->file)
                       : is_in_known_namespace(function->name))
        return true;
    return !function->is_in_program && installed->has_own_object &&
           is_in_others_package(installed, function->object) &&
           !is_beside_program(installed, function->object) &&
           !has_local_source(installed, function->file);
}
