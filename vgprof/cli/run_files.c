#include "config.h"

#include "cli/run_files.h"

#include <glob.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/folder.h"
#include "cli/progress.h"
#include "formats/open.h"
#include "profile/merge.h"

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

static int compare_names(const void *left, const void *right)
{
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

GPtrArray *run_files_list(const char *pattern, GHashTable *before)
{
    GPtrArray *files = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    g_autoptr(GHashTable) after = run_files_stamp(pattern);
    GHashTableIter each;
    g_hash_table_iter_init(&each, after);
    for (void *name, *stamp; g_hash_table_iter_next(&each, &name, &stamp);)
        if (g_strcmp0(stamp, g_hash_table_lookup(before, name)) != 0 &&
            folder_seems_a_profile(name))
            g_ptr_array_add(files, g_strdup(name));
    g_ptr_array_sort(files, compare_names);
    return files;
}

bool run_files_is_stream(const char *pattern)
{
    struct stat facts;
    return stat(pattern, &facts) == 0 && !S_ISREG(facts.st_mode) && !S_ISDIR(facts.st_mode);
}

/* The sum of the files. Appends the pid of each to `pids`. */
static Profile *read_all(const GPtrArray *files, GArray *pids, GError **error)
{
    g_autoptr(Merge) sum = merge_new(false);
    for (guint index = 0; index < files->len; index++) {
        g_autoptr(Profile) profile = formats_open_profile(files->pdata[index], error);
        if (!profile)
            return NULL;
        const uint32_t pid = profile->processes.at[profile->processes.count - 1].pid;
        const bool is_ours = !profile->flat;
        g_array_append_vals(pids, &(uint32_t){is_ours ? pid : 0}, 1);
        if (is_ours && !merge_add(sum, g_steal_pointer(&profile), error))
            return NULL;
    }
    return merge_finish(sum);
}

/* The set of `pid` and its descendants. */
static GHashTable *find_family(const Profile *profile, uint32_t pid)
{
    GHashTable *family = g_hash_table_new(NULL, NULL);
    g_hash_table_add(family, GUINT_TO_POINTER(pid));
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t id = 1; id < profile->processes.count; id++) {
            const ProfileProcess *process = &profile->processes.at[id];
            if (g_hash_table_contains(family, GUINT_TO_POINTER(process->parent_pid)))
                has_grown |= g_hash_table_add(family, GUINT_TO_POINTER(process->pid));
        }
    }
    return family;
}

Profile *run_files_read(GPtrArray *files, uint32_t pid, GError **error)
{
    g_autoptr(GArray) pids = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    Progress *progress = progress_begin("reading the profile");
    g_autoptr(Profile) sum = read_all(files, pids, error);
    progress_end(progress);
    if (!sum)
        return NULL;

    g_autoptr(GHashTable) family = find_family(sum, pid);
    for (guint index = files->len; index-- > 0;)
        if (!g_hash_table_contains(family, GUINT_TO_POINTER(g_array_index(pids, uint32_t, index))))
            g_ptr_array_remove_index(files, index);
    if (files->len == pids->len)
        return g_steal_pointer(&sum);
    return files->len ? formats_open_profiles((const char *const *)files->pdata, error) : NULL;
}
