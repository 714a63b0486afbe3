#include "config.h"

#include "cli/folder.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/cli.h"
#include "record/record.h"

enum { NS_PER_SECOND = 1000000000, HEAD_SIZE = 256 };

typedef struct {
    char *path;
    uint64_t modified_ns;
} File;

typedef struct {
    bool is_profile;
    CallgrindRun run;
    uint32_t pid; /* if it has a run */
} Head;

/* ---- Files ---- */

/* A file with a profile's usual name counts even if it is damaged, so that an older one is not
 * shown in its place. */
static bool has_usual_name(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    const char *number = g_str_has_prefix(name, "vgprof.out.") ? name + strlen("vgprof.out.") : "";
    return strcmp(name, "trace.log") == 0 || (*number && !number[strspn(number, "0123456789.")]);
}

static Head read_head(const char *path)
{
    char text[HEAD_SIZE] = "";
    FILE *file = fopen(path, "rb");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    Head head = {.is_profile = g_str_has_prefix(text, "# callgrind format") ||
                               (has_usual_name(path) && !g_str_has_prefix(text, RECORD_MAGIC))};
    char *rest = strstr(text, "\n" CALLGRIND_RUN_PREFIX);
    const char *pid = strstr(text, "\npid: ");
    if (head.is_profile && rest && pid) {
        head.run.first_pid = g_ascii_strtoull(rest + sizeof CALLGRIND_RUN_PREFIX, &rest, 10);
        head.run.start_ns = g_ascii_strtoull(rest, NULL, 10);
        head.pid = g_ascii_strtoull(pid + strlen("\npid: "), NULL, 10);
    }
    return head;
}

CallgrindRun folder_read_run(const char *path)
{
    return read_head(path).run;
}

static bool is_same_run(CallgrindRun one, CallgrindRun other)
{
    return one.first_pid && one.first_pid == other.first_pid && one.start_ns == other.start_ns;
}

static void clear_file(void *file)
{
    g_free(((File *)file)->path);
}

static int compare_newest_first(const void *left, const void *right)
{
    const File *one = left;
    const File *other = right;
    if (one->modified_ns != other->modified_ns)
        return one->modified_ns > other->modified_ns ? -1 : 1;
    return strverscmp(other->path, one->path);
}

/* The regular files that are not hidden, the newest first. */
static GArray *list_files(const char *folder, GError **error)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(File));
    g_array_set_clear_func(files, clear_file);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(strcmp(folder, ".") ? folder : "", name, NULL);
        struct stat facts;
        if (name[0] == '.' || stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
            continue;
        const File file = {g_steal_pointer(&path),
                           (uint64_t)facts.st_mtim.tv_sec * NS_PER_SECOND + facts.st_mtim.tv_nsec};
        g_array_append_val(files, file);
    }
    g_array_sort(files, compare_newest_first);
    return files;
}

/* ---- Runs ---- */

static int compare_names(const void *left, const void *right)
{
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

void folder_sort(GPtrArray *paths)
{
    g_ptr_array_sort(paths, compare_names);
}

char **folder_find_newest_run(const char *folder, GError **error)
{
    g_autoptr(GError) fault = NULL;
    g_autoptr(GArray) files = list_files(folder, &fault);
    if (fault) {
        profile_refuse(error, "%s", fault->message);
        return NULL;
    }
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    CallgrindRun run = {0};
    for (guint index = 0; index < files->len && (!paths->len || run.first_pid); index++) {
        const char *path = g_array_index(files, File, index).path;
        const Head head = read_head(path);
        if (paths->len ? is_same_run(run, head.run) : head.is_profile) {
            g_ptr_array_add(paths, g_strdup(path));
            run = head.run;
        }
    }
    const char *where = strcmp(folder, ".") ? folder : "this folder";
    if (!paths->len) {
        profile_refuse(
            error, "no profile in %s: name one, or make one with 'vgprof run -- PROGRAM'", where);
        return NULL;
    }
    folder_sort(paths);
    if (paths->len == 1)
        cli_warn("reading %s, the newest profile in %s", (char *)paths->pdata[0], where);
    else
        cli_warn("reading %s and %u more, the newest run in %s", (char *)paths->pdata[0],
                 paths->len - 1, where);
    return (char **)g_ptr_array_free(g_steal_pointer(&paths), FALSE);
}

void folder_warn_of_rest_of_run(const char *path)
{
    const Head named = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? read_head(path) : (Head){0};
    if (!named.pid || named.pid != named.run.first_pid)
        return;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GArray) files = list_files(folder, NULL);
    for (guint index = 0; index < files->len; index++) {
        const File *file = &g_array_index(files, File, index);
        if (file->modified_ns < named.run.start_ns)
            return;
        const Head head = read_head(file->path);
        if (is_same_run(named.run, head.run) && head.pid != named.pid) {
            cli_warn("%s has only the first process of its run; name its folder to read them all",
                     path);
            return;
        }
    }
}
