/* Ten signals, each of whose handlers raises another. The arguments say on which stack they run,
 * and whether the inner one leaves both by a jump. */
#include <setjmp.h>
#include <signal.h>

#include "probe.h"

static sigjmp_buf landing;
static int jumps;

FRAME void t_inner_handler(int signal)
{
    WORK(1);
    LEAK(100);
    if (jumps)
        siglongjmp(landing, 1);
}

FRAME void t_in_handler(void)
{
    WORK(2);
    CALL(raise(SIGUSR2));
    LEAK(200);
}

FRAME void t_handler(int signal)
{
    CALL(t_in_handler());
}

FRAME void t_after(void)
{
    LEAK(300);
}

FRAME void t_raiser(void)
{
    if (sigsetjmp(landing, 1) == 0)
        raise(SIGUSR1);
    WORK(3);
    CALL(t_after());
}

int main(int argc, char **argv)
{
    static char below[1 << 17];
    char above[sizeof below];
    const int flags = asked(argv, "same") ? 0 : SA_ONSTACK;
    sigaltstack(&(stack_t){asked(argv, "above") ? above : below, 0, sizeof below}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = t_handler, .sa_flags = flags}, NULL);
    sigaction(SIGUSR2, &(struct sigaction){.sa_handler = t_inner_handler, .sa_flags = flags}, NULL);
    jumps = asked(argv, "jump");
    for (int round = 0; round < 10; round++)
        t_raiser();
    return 0;
}
