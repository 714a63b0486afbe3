/* Stacks of known depths: a recursion, a thread, two coroutines and a signal handler. */
#include <pthread.h>
#include <signal.h>
#include <ucontext.h>

#include "probe.h"

#define KIB 1024

#define USE_STACK(bytes)                                                                           \
    char room[bytes];                                                                              \
    KEEP(room)

FRAME static void t_leaf(void)
{
    USE_STACK(100 * KIB);
    WORK(20);
}

FRAME static void t_descend(int levels)
{
    USE_STACK(10 * KIB);
    if (levels > 1)
        CALL(t_descend(levels - 1));
    else
        CALL(t_leaf());
}

FRAME static void t_shallow(void)
{
    USE_STACK(50 * KIB);
    WORK(20);
}

FRAME static void *t_thread(void *argument)
{
    USE_STACK(200 * KIB);
    return argument;
}

FRAME static void t_coroutine(int kib)
{
    USE_STACK(kib * KIB);
}

FRAME static void t_handler(int signal)
{
    (void)signal;
    USE_STACK(20 * KIB);
}

FRAME static void run_others(void)
{
    static char stacks[2][128 * KIB];
    static ucontext_t home, coroutine;
    for (int i = 0; i < 2; i++) {
        getcontext(&coroutine);
        coroutine.uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = sizeof stacks[i]};
        coroutine.uc_link = &home;
        makecontext(&coroutine, (void (*)(void))t_coroutine, 1, i ? 30 : 60);
        swapcontext(&home, &coroutine);
    }
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, t_thread, NULL) == 0);
    pthread_join(thread, NULL);
    signal(SIGUSR1, t_handler);
    for (int i = 0; i < 3; i++)
        raise(SIGUSR1);
}

int main(int argc, char **argv)
{
    (void)argc;
    CALL(t_descend(40));
    CALL(t_shallow());
    if (asked(argv, "others"))
        run_others();
    return 0;
}
