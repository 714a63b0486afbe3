/* Threads, a fork, an exec and dumps, each with an amount of work of its own. */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/callgrind.h>

#include "probe.h"

static atomic_int turns;

FRAME void t_leaf(void)
{
    WORK(10);
    for (int i = 0; i < 7; i++)
        turns++;
}

FRAME void t_relay(void)
{
    WORK(20);
    CALL(t_leaf());
}

FRAME void *t_worker(void *argument)
{
    t_leaf();
    return argument;
}

FRAME void t_waiter(void)
{
    for (int i = 0; i < 3; i++)
        usleep(10000);
}

FRAME void t_family(char *program)
{
    t_relay();
    CALLGRIND_DUMP_STATS_AT("alone");
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, t_worker, NULL);
        pthread_join(thread, NULL);
    }
    for (int execs = 0; execs < 2; execs++) {
        if (fork() == 0) {
            t_relay();
            if (execs)
                execl(program, program, "child", NULL);
            _exit(0);
        }
        wait(NULL);
    }
    CALL(t_waiter());
}

int main(int count, char **arguments)
{
    if (count == 1)
        t_family(arguments[0]);
    t_leaf();
    return 0;
}
