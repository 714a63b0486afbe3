/* Ends inside t_last, in the way that the argument names. */
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "probe.h"

static int *volatile nowhere;

static void *exit_all(void *unused)
{
    exit(5);
}

FRAME void t_overflow(void)
{
#ifdef __aarch64__
    __asm__ volatile("1: sub sp, sp, 4096; strb wzr, [sp]; b 1b");
#else
    __asm__ volatile("1: sub $4096, %rsp; movb $0, (%rsp); jmp 1b");
#endif
}

FRAME void t_last(char **argv)
{
    WORK(2);
    LEAK(200);
    if (asked(argv, "crash"))
        *nowhere = 1;
    if (asked(argv, "overflow"))
        t_overflow();
    if (asked(argv, "abort"))
        abort();
    if (asked(argv, "_exit"))
        _exit(3);
    if (asked(argv, "terminate"))
        kill(getpid(), SIGTERM);
    /* As a terminal does, to the whole process group. */
    if (asked(argv, "interrupt") && setpgid(0, 0) == 0) {
        signal(SIGINT, SIG_DFL);
        kill(0, SIGINT);
    }
    if (asked(argv, "other-thread"))
        pthread_create(&(pthread_t){0}, NULL, exit_all, NULL);
    pause();
}

int main(int argc, char **argv)
{
    WORK(1);
    CALL(t_last(argv));
    return 0;
}
