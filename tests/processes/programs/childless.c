/* Makes dumps, in itself and in a child, and checks each time that it has no other child of any
 * kind, as strace and gdb would. With the argument "subreaper" it adopts orphans. */
#define _GNU_SOURCE
#include <errno.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vgprof.h>

#include "probe.h"

FRAME void t_work(void)
{
    WORK(1);
    VGPROF_DUMP(NULL);
    REQUIRE(waitpid(-1, NULL, __WALL | WNOHANG) == -1 && errno == ECHILD);
}

int main(int argc, char **argv)
{
    const int adopts = asked(argv, "subreaper");
    REQUIRE(prctl(PR_SET_CHILD_SUBREAPER, adopts) == 0);
    t_work();
    const pid_t child = fork();
    if (child == 0) {
        t_work();
        return 0;
    }
    int status = 1;
    REQUIRE(waitpid(-1, &status, __WALL) == child && status == 0);
    t_work();
    int still_adopts = -1;
    REQUIRE(prctl(PR_GET_CHILD_SUBREAPER, &still_adopts) == 0 && still_adopts == adopts);
    return 0;
}
