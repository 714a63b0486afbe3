/* A timer interrupts calls, returns and allocations wherever it happens to. Prints how many rounds
 * and ticks there were. */
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

#include "probe.h"

static volatile sig_atomic_t ticks;

FRAME void t_tick(void)
{
    ticks++;
}

FRAME void t_handler(int signal)
{
    CALL(t_tick());
}

FRAME void t_round(void)
{
    void *block = malloc(10);
    KEEP(block);
    free(block);
}

int main(void)
{
    signal(SIGALRM, t_handler);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    long rounds = 0;
    for (; ticks < 40; rounds++)
        t_round();
    signal(SIGALRM, SIG_IGN);
    printf("%ld %d\n", rounds, ticks);
    return 0;
}
