#include "config.h"

#include "formats/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct Output {
    FILE *stream;
    char *name;       /* as the user gave it */
    char *target;     /* with links followed; NULL if the file is written directly */
    char *temporary;  /* NULL while it has no name */
    off_t whole_size; /* to cut the file back to, if what is appended fails; or -1 */
};

enum { LINK_LIMIT = 40 };

static void fail(const Output *output, GError **error)
{
    const int cause = errno;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause), "cannot write %s: %s",
                output->name, g_strerror(cause));
}

/* The file that a link leads to need not exist, so realpath will not do. */
static char *follow_links(const char *path)
{
    char *target = g_strdup(path);
    for (int step = 0; step < LINK_LIMIT; step++) {
        g_autofree char *next = g_file_read_link(target, NULL);
        if (!next)
            break;
        g_autofree char *folder = g_path_get_dirname(target);
        g_free(target);
        target = g_path_is_absolute(next) ? g_strdup(next) : g_build_filename(folder, next, NULL);
    }
    return target;
}

/* It does not begin with the target's name, since KCachegrind would load such a file with it. */
static char *choose_temporary_name(const char *target)
{
    g_autofree char *folder = g_path_get_dirname(target);
    return g_strdup_printf("%s/.vgprof-%08x%08x", folder, g_random_int(), g_random_int());
}

/* Where the file system allows, the file has no name until it is whole, so that a process that is
 * killed leaves nothing behind. */
static FILE *open_temporary(Output *output, const struct stat *replaced)
{
    output->target = follow_links(output->name);
    g_autofree char *folder = g_path_get_dirname(output->target);
    const mode_t mode = replaced ? 0600 : 0666;
    int descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (descriptor < 0) {
        output->temporary = choose_temporary_name(output->target);
        descriptor = open(output->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    }
    if (descriptor < 0)
        return NULL;
    if (replaced)
        fchmod(descriptor, replaced->st_mode & ACCESSPERMS);
    return fdopen(descriptor, "w");
}

static bool name_temporary(Output *output)
{
    if (output->temporary)
        return true;
    g_autofree char *nameless = g_strdup_printf("/proc/self/fd/%d", fileno(output->stream));
    output->temporary = choose_temporary_name(output->target);
    return linkat(AT_FDCWD, nameless, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0;
}

Output *output_open(const char *path, GError **error)
{
    Output *output = g_new(Output, 1);
    *output = (Output){.whole_size = -1};
    if (!path || strcmp(path, "-") == 0) {
        output->name = g_strdup("the output");
        output->stream = stdout;
        return output;
    }

    output->name = g_strdup(path);
    struct stat status;
    if (stat(path, &status) != 0)
        output->stream = open_temporary(output, NULL);
    else if (S_ISREG(status.st_mode))
        output->stream = open_temporary(output, &status);
    else
        output->stream = fopen(path, "we");
    if (!output->stream) {
        fail(output, error);
        output_discard(output);
        return NULL;
    }
    return output;
}

Output *output_open_at_end(const char *path, GError **error)
{
    Output *output = g_new(Output, 1);
    *output = (Output){.name = g_strdup(path), .stream = fopen(path, "ae"), .whole_size = -1};
    if (!output->stream) {
        fail(output, error);
        output_discard(output);
        return NULL;
    }
    flock(fileno(output->stream), LOCK_EX);
    fseeko(output->stream, 0, SEEK_END);
    output->whole_size = ftello(output->stream);
    return output;
}

FILE *output_stream(const Output *output)
{
    return output->stream;
}

bool output_commit(Output *output, GError **error)
{
    bool is_written = fflush(output->stream) == 0 && !ferror(output->stream);
    if (is_written && output->target) {
        is_written = name_temporary(output) && fclose(g_steal_pointer(&output->stream)) == 0 &&
                     g_rename(output->temporary, output->target) == 0;
        if (is_written)
            g_clear_pointer(&output->temporary, g_free);
    }
    /* A reader that has seen enough, such as head, is no failure. */
    is_written |= output->stream == stdout && errno == EPIPE;
    if (!is_written)
        fail(output, error);
    else
        output->whole_size = -1;
    output_discard(output);
    return is_written;
}

void output_discard(Output *output)
{
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->whole_size >= 0) {
        G_GNUC_UNUSED const int failure = truncate(output->name, output->whole_size);
    }
    if (output->temporary)
        g_unlink(output->temporary);
    g_free(output->name);
    g_free(output->target);
    g_free(output->temporary);
    g_free(output);
}

bool output_is_same_file(const char *path, const char *other_path)
{
    struct stat one;
    struct stat other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}
