#include "config.h"

#include "cli/run_files.h"

#include <glob.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/folder.h"

/* The profiles of children and of dumps differ in their %p and %q, or have a suffix. */
static char *make_wildcard(const char *pattern)
{
    GString *wildcard = g_string_new(NULL);
    for (const char *at = pattern; *at; at++) {
        if (*at == '%' && at[1] && at[1] != '%') {
            at = at[1] == 'q' && strchr(at, '}') ? strchr(at, '}') : at + 1;
            g_string_append_c(wildcard, '*');
        } else {
            g_string_append_printf(wildcard, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
            at += at[0] == '%' && at[1] == '%';
        }
    }
    return g_string_free(g_string_append_c(wildcard, '*'), FALSE);
}

/* File times are not compared with the clock, from which a network's file system may differ. */
GHashTable *run_files_stamp(const char *pattern)
{
    GHashTable *stamps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *wildcard = make_wildcard(pattern);
    glob_t found = {0};
    glob(wildcard, GLOB_NOSORT, NULL, &found);
    for (size_t index = 0; index < found.gl_pathc; index++) {
        struct stat facts;
        if (stat(found.gl_pathv[index], &facts) == 0 && S_ISREG(facts.st_mode))
            g_hash_table_insert(stamps, g_strdup(found.gl_pathv[index]),
                                g_strdup_printf("%lu %ld %ld", facts.st_ino, facts.st_ctim.tv_sec,
                                                facts.st_ctim.tv_nsec));
    }
    globfree(&found);
    return stamps;
}

GPtrArray *run_files_list(const char *pattern, GHashTable *before, uint32_t pid)
{
    GPtrArray *files = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    g_autoptr(GHashTable) after = run_files_stamp(pattern);
    GHashTableIter each;
    g_hash_table_iter_init(&each, after);
    for (void *name, *stamp; g_hash_table_iter_next(&each, &name, &stamp);)
        if (g_strcmp0(stamp, g_hash_table_lookup(before, name)) != 0 &&
            folder_read_run(name).first_pid == pid)
            g_ptr_array_add(files, g_strdup(name));
    folder_sort(files);
    return files;
}

bool run_files_is_stream(const char *pattern)
{
    struct stat facts;
    return stat(pattern, &facts) == 0 && !S_ISREG(facts.st_mode) && !S_ISDIR(facts.st_mode);
}
