#include "config.h"

#include "cli/shim.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/launch.h"
#include "formats/output.h"
#include "record/serve.h"

/* The other files of the folder. */
#define REAL_LINK ".real-valgrind"
#define SOCKET_NAME ".server"
#define USE_MARK ".used"

/* A folder's path can be longer than an address, so it is named by a descriptor. */
static int open_socket(const char *folder, bool listens)
{
    const int place = open(folder, O_PATH | O_CLOEXEC);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/" SOCKET_NAME, place);
    const int first = socket(AF_UNIX, SOCK_SEQPACKET, 0);
    /* A standard stream that is closed must stay so. */
    const int end = fcntl(first, listens ? F_DUPFD_CLOEXEC : F_DUPFD, STDERR_FILENO + 1);
    close(first);
    const struct sockaddr *name = (const struct sockaddr *)&address;
    const bool has_failed = listens ? bind(end, name, sizeof address) || listen(end, SOMAXCONN)
                                    : connect(end, name, sizeof address);
    close(place);
    if (has_failed)
        close(end);
    return has_failed ? -1 : end;
}

/* ---- The folder ---- */

static bool add_link(const char *folder, const char *name, const char *target)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return target && symlink(target, path) == 0;
}

Shim shim_create(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *found = g_find_program_in_path(SHIM_NAME);
    g_autofree char *real = g_canonicalize_filename(found ? found : VALGRIND_PROGRAM, NULL);
    g_autofree char *temporary = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    if (strchr(temporary, G_SEARCHPATH_SEPARATOR))
        cli_fail("PATH cannot hold the temporary folder %s: set TMPDIR to another", temporary);
    Shim shim = {g_build_filename(temporary, "vgprof-XXXXXX", NULL), -1};
    if (g_mkdtemp(shim.folder) && add_link(shim.folder, SHIM_NAME, self) &&
        add_link(shim.folder, REAL_LINK, real))
        shim.listener = open_socket(shim.folder, true);
    if (shim.listener >= 0)
        return shim;
    const int cause = errno;
    shim_remove(&shim);
    cli_fail("cannot make a folder and its files in %s: %s", temporary, g_strerror(cause));
}

static bool remove_file(const Shim *shim, const char *name)
{
    g_autofree char *path = g_build_filename(shim->folder, name, NULL);
    return g_unlink(path) == 0;
}

bool shim_remove(Shim *shim)
{
    remove_file(shim, SHIM_NAME);
    remove_file(shim, REAL_LINK);
    remove_file(shim, SOCKET_NAME);
    const bool was_used = remove_file(shim, USE_MARK);
    g_rmdir(shim->folder);
    g_clear_pointer(&shim->folder, g_free);
    return was_used;
}

/* ---- A run ---- */

static bool is_option(const char *word)
{
    return word && *word == '-' && strcmp(word, "--") != 0;
}

/* As in Valgrind's launcher, the last one counts. */
static bool asks_for_callgrind(char *const *words)
{
    bool asks = false;
    for (; is_option(*words); words++)
        if (g_str_has_prefix(*words, "--tool="))
            asks = strcmp(*words, "--tool=callgrind") == 0;
    return asks;
}

/* Valgrind takes a tool's name for a path from its own folder. VALGRIND_LIB would do the same, but
 * the program would see it, and a larger environment moves its stack and changes its counts. */
static char *make_tool_option(void)
{
    g_autofree char *ours = launch_find_tool_directory();
    g_autofree char *linked = g_build_filename(ours, "default.supp", NULL);
    const char *chosen = g_getenv("VALGRIND_LIB");
    g_autofree char *inside = chosen ? g_build_filename(chosen, ".", NULL) : g_strdup(linked);
    g_autofree char *theirs = realpath(inside, NULL);
    GString *option = g_string_new("--tool=.");
    for (const char *at = theirs ? theirs : ""; *at; at++)
        g_string_append(option, *at == '/' ? "/.." : "");
    g_string_append_printf(option, "%s/vgprof", ours);
    return g_string_free(option, FALSE);
}

/* Leaves the environment as it would be without the shim, for the same reason. */
static void restore_environment(const char *folder, const char *shim, const char *real)
{
    if (g_getenv("PATH")) {
        g_autoptr(GString) path = g_string_new(g_getenv("PATH"));
        g_autofree char *entry = g_strconcat(folder, G_SEARCHPATH_SEPARATOR_S, NULL);
        g_string_replace(path, entry, "", 1);
        g_setenv("PATH", path->str, TRUE);
    }
    if (g_strcmp0(g_getenv("_"), shim) == 0)
        g_setenv("_", real, TRUE);
}

/* A run that has another user, or sees other files, starts a server of its own. */
static int connect_to_server(const char *folder)
{
    const int end = open_socket(folder, false);
    struct ucred peer;
    if (end < 0 || getsockopt(end, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}))
        return -1;
    g_autofree char *mounts = g_strdup_printf("/proc/%d/ns/mnt", peer.pid);
    g_autofree char *root = g_strdup_printf("/proc/%d/root", peer.pid);
    if (peer.uid == geteuid() && peer.gid == getegid() && output_is_same_file(root, "/") &&
        output_is_same_file(mounts, "/proc/self/ns/mnt"))
        return end;
    close(end);
    return -1;
}

/* callgrind_control looks for "--tool=callgrind" among the words, so that stays. */
static char **make_command(const char *folder, char *const *words)
{
    g_autofree char *tool = make_tool_option();
    g_autofree char *server = g_strdup_printf(SERVE_SOCKET_OPTION "=%d", connect_to_server(folder));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, VALGRIND_PROGRAM);
    for (; is_option(*words); words++)
        g_strv_builder_add(builder, *words);
    g_strv_builder_add_many(builder, tool, SERVE_AS_CALLGRIND_OPTION, server, NULL);
    g_strv_builder_addv(builder, (const char **)words);
    return g_strv_builder_end(builder);
}

void shim_take_over(char **arguments)
{
    const char *shim = (const char *)getauxval(AT_EXECFN);
    if (!shim || !g_str_has_suffix(shim, "/" SHIM_NAME))
        return;
    g_autofree char *folder = g_path_get_dirname(shim);
    g_autofree char *link = g_build_filename(folder, REAL_LINK, NULL);
    g_autofree char *real = g_file_read_link(link, NULL);
    if (!real)
        return;
    arguments[0] = real;
    if (asks_for_callgrind(arguments + 1)) {
        g_autofree char *mark = g_build_filename(folder, USE_MARK, NULL);
        close(g_creat(mark, 0600));
        restore_environment(folder, shim, real);
        arguments = make_command(folder, arguments + 1);
    }
    execv(arguments[0], arguments);
    cli_fail("cannot run %s: %s", arguments[0], g_strerror(errno));
}
