#include "config.h"

#include "cli/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/serve.h"
#include "record/serve.h"

enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127 }; /* the statuses that a shell gives */

static const int relayed_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
static volatile sig_atomic_t child;

/* The directory beside this program comes first, so that a build tree or a moved prefix works. */
char *launch_find_tool_directory(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *beside = g_canonicalize_filename("../../libexec/vgprof", self ? self : "/");
    const char *const directories[] = {beside, PKGLIBEXECDIR};
    for (size_t index = 0; index < G_N_ELEMENTS(directories); index++) {
        g_autofree char *collector = g_build_filename(directories[index], COLLECTOR_NAME, NULL);
        if (g_file_test(collector, G_FILE_TEST_IS_EXECUTABLE))
            return g_strdup(directories[index]);
    }
    cli_fail("the collector, " COLLECTOR_NAME ", is not in %s: install vgprof again", beside);
}

static char **make_environment(void)
{
    g_autofree char *directory = launch_find_tool_directory();
    return g_environ_setenv(g_get_environ(), "VALGRIND_LIB", directory, TRUE);
}

static void relay_signal(int number, siginfo_t *facts, G_GNUC_UNUSED void *context)
{
    /* What the terminal sends reaches the child by itself. */
    if (facts->si_code != SI_KERNEL)
        kill(child, number);
}

static pid_t start(char *const *words, char *const *environment, struct sigaction *earlier)
{
    sigset_t relayed;
    sigset_t usual;
    sigemptyset(&relayed);
    for (size_t index = 0; index < G_N_ELEMENTS(relayed_signals); index++)
        sigaddset(&relayed, relayed_signals[index]);
    sigprocmask(SIG_BLOCK, &relayed, &usual);

    /* posix_spawn would leave glibc's own two signals ignored in the program. */
    const pid_t pid = fork();
    if (pid < 0)
        cli_fail("cannot start %s: %s", words[0], g_strerror(errno));
    if (pid == 0) {
        sigprocmask(SIG_SETMASK, &usual, NULL);
        execvpe(words[0], words, environment);
        const int cause = errno;
        cli_warn("cannot run %s: %s", words[0], g_strerror(cause));
        _exit(cause == ENOENT ? NOT_FOUND : NOT_EXECUTABLE);
    }
    child = pid;
    const struct sigaction relay = {.sa_sigaction = relay_signal, .sa_flags = SA_SIGINFO};
    for (size_t index = 0; index < G_N_ELEMENTS(relayed_signals); index++)
        sigaction(relayed_signals[index], &relay, &earlier[index]);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return pid;
}

/* ---- The server ---- */

typedef struct {
    pid_t pid; /* 0 if it is not running */
    int socket;
} Server;

/* Returns the run's end, which is none of the standard streams even if they are closed. */
static int open_socket(Server *server)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) != 0)
        cli_fail("cannot make a socket: %s", g_strerror(errno));
    server->socket = fcntl(ends[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    const int other_end = fcntl(ends[1], F_DUPFD, STDERR_FILENO + 1);
    close(ends[0]);
    close(ends[1]);
    return other_end;
}

/* If it cannot start, the collector finds the socket closed, and tries for itself. */
static void start_server(Server *server)
{
    const pid_t pid = fork();
    if (pid == 0) {
        serve(server->socket);
        _exit(EXIT_SUCCESS);
    }
    server->pid = MAX(pid, 0);
    if (!server->pid)
        close(server->socket);
}

/* The server stays for as long as a process of the run does, such as a daemon. */
static void await_server(const Server *server)
{
    if (!server->pid)
        return;
    if (poll(&(struct pollfd){.fd = server->socket}, 1, 0) > 0)
        waitpid(server->pid, NULL, 0);
    close(server->socket);
}

/* ---- The run ---- */

static int await_program(pid_t pid, Server *server)
{
    for (;;) {
        int status = 0;
        const pid_t ended = wait(&status);
        if (ended == pid)
            return status;
        if (ended < 0 && errno != EINTR)
            cli_fail("cannot wait for the program: %s", g_strerror(errno));
        if (ended == server->pid) {
            close(server->socket);
            server->pid = 0;
        }
    }
}

/* The program is the first child, where `vgprof control` looks for it. `its_socket` is a descriptor
 * that only the program keeps, or -1. */
static Launched run_beside(Server *server, char *const *words, char *const *environment,
                           int its_socket)
{
    struct sigaction earlier[G_N_ELEMENTS(relayed_signals)];
    Launched launched = {start(words, environment, earlier), 0};
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, the status would be lost */
    if (its_socket >= 0)
        close(its_socket);
    start_server(server);
    launched.status = await_program(launched.pid, server);
    for (size_t index = 0; index < G_N_ELEMENTS(relayed_signals); index++)
        sigaction(relayed_signals[index], &earlier[index], NULL);
    return launched;
}

Launched launch_suite(char *const *command, char *const *environment, int listener)
{
    Server server = {.socket = listener};
    const Launched launched = run_beside(&server, command, environment, -1);
    if (server.pid) {
        shutdown(listener, SHUT_RDWR);
        close(listener);
    }
    return launched;
}

Launched launch_collector(char *const *arguments)
{
    Server server;
    const int run_socket = open_socket(&server);
    g_autofree char *socket_option = g_strdup_printf(SERVE_SOCKET_OPTION "=%d", run_socket);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    /* The last tool counts. callgrind_control takes only processes that have the first. */
    g_strv_builder_add_many(builder, VALGRIND_PROGRAM, "--tool=callgrind", "--tool=vgprof", "-q",
                            socket_option, NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_auto(GStrv) environment = make_environment();

    const Launched launched = run_beside(&server, words, environment, run_socket);
    await_server(&server);
    return launched;
}

int launch_pass_on(int status)
{
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
    return 128 + WTERMSIG(status);
}

char **launch_list_options(void)
{
    g_auto(GStrv) environment = make_environment();
    char *words[] = {VALGRIND_PROGRAM, "--tool=vgprof", "--help-debug", NULL};
    g_autofree char *help = NULL;
    g_spawn_sync(NULL, words, environment, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &help, NULL,
                 NULL, NULL);
    g_auto(GStrv) pieces = g_strsplit_set(help ? help : "", " \n=[", -1);
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    for (char **piece = pieces; *piece; piece++)
        if (g_str_has_prefix(*piece, "--"))
            g_strv_builder_add(options, *piece);
    return g_strv_builder_end(options);
}
