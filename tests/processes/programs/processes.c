/* Works, starts a child in the way that the argument names, and works again. */
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "probe.h"

extern char **environ;

FRAME void t_before(void)
{
    WORK(1);
    LEAK(100);
}

FRAME int t_child(void)
{
    WORK(2);
    LEAK(200);
    return 7;
}

FRAME void t_after(void)
{
    WORK(4);
    LEAK(400);
}

FRAME void t_start(char **argv)
{
    char *again[] = {argv[0], "child", NULL};
    if (asked(argv, "fork") && fork() == 0)
        exit(t_child());
    if (asked(argv, "fork-exec") && fork() == 0)
        execv(again[0], again);
    if (asked(argv, "vfork") && vfork() == 0)
        execv(again[0], again);
    if (asked(argv, "spawn"))
        posix_spawn(&(pid_t){0}, again[0], NULL, NULL, again, environ);
    if (asked(argv, "exec"))
        execv(again[0], again);
    if (asked(argv, "bad-exec")) {
        execv("./missing", again);
        execv("/", again);
        return;
    }
    int status;
    REQUIRE(wait(&status) > 0 && WEXITSTATUS(status) == 7);
}

int main(int argc, char **argv)
{
    if (asked(argv, "child"))
        return t_child();
    t_before();
    t_start(argv);
    t_after();
    return 0;
}
