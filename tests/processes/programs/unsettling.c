/* Upsets what a child process would inherit, in the way that the argument names. Then it causes
 * dumps, by a child's exit and by a failed exec, and checks that it sees no trace of them. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "probe.h"

static volatile sig_atomic_t children_ended;

static void count_child(int signal)
{
    children_ended++;
}

static void unsettle(char **argv)
{
    if (asked(argv, "directory"))
        REQUIRE(mkdir("gone", 0700) == 0 && chdir("gone") == 0 && rmdir("../gone") == 0);
    for (int fd = 0; fd < 1024 && asked(argv, "descriptors"); fd++)
        close(fd);
    if (asked(argv, "environment")) {
        clearenv();
        setenv("LD_PRELOAD", "/missing.so", 1);
        setenv("TMPDIR", "/missing", 1);
    }
    if (asked(argv, "ignore-children"))
        signal(SIGCHLD, SIG_IGN);
    if (asked(argv, "block-signals")) {
        sigset_t all;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, NULL);
    }
    if (asked(argv, "no-descriptors-left"))
        while (open("/dev/null", O_RDONLY) >= 0)
            ;
}

FRAME void t_work(void)
{
    WORK(1);
}

int main(int argc, char **argv)
{
    signal(SIGCHLD, count_child);
    unsettle(argv);
    const int first_free = dup(0);
    close(first_free);

    if (fork() == 0) {
        t_work();
        return 0;
    }
    wait(NULL);
    execl("/missing", "missing", NULL);
    t_work();

    REQUIRE(waitpid(-1, NULL, __WALL | WNOHANG) == -1 && errno == ECHILD);
    REQUIRE(children_ended == !(asked(argv, "ignore-children") || asked(argv, "block-signals")));
    REQUIRE(dup(0) == first_free);
    return 6;
}
