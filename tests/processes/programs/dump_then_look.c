/* Looks for each of its dumps as soon as it has asked for it. With "child", another process looks,
 * which hears of the dump through shared memory, and so with no system call in between. */
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vgprof.h>

#include "probe.h"

enum { DUMPS = 3 };

static void look_for(int dump)
{
    char name[32];
    snprintf(name, sizeof name, "out.%d", dump);
    REQUIRE(access(name, R_OK) == 0);
}

FRAME void t_work(void)
{
    WORK(1);
    VGPROF_DUMP(NULL);
}

int main(int argc, char **argv)
{
    if (!asked(argv, "child")) {
        for (int dump = 1; dump <= DUMPS; dump++) {
            t_work();
            look_for(dump);
        }
        return 0;
    }
    volatile int *const step =
        mmap(NULL, sizeof *step, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (fork() == 0) {
        while (*step == 0)
            continue;
        const int failure = access("out.1", R_OK);
        *step = 2;
        _exit(failure);
    }
    t_work();
    for (*step = 1; *step == 1;)
        continue;
    int status = 1;
    wait(&status);
    return status != 0;
}
