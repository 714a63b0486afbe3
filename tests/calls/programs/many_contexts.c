/* Reaches each of 4^8 leaves by its own path, while blocks, a recursion and a coroutine stay live.
 */
#include <ucontext.h>

#include "many_paths.h"

static void *kept;
static ucontext_t home, away;

FRAME void t_level0(void)
{
    free(kept);
    kept = malloc(24);
}

FRAME void t_even(int depth);

FRAME void t_odd(int depth)
{
    CALL(t_even(depth - 1));
}

FRAME void t_even(int depth)
{
    if (depth)
        CALL(t_odd(depth - 1));
    else
        CALL(t_level8());
    WORK(1);
}

FRAME void t_suspended(void)
{
    LEAK(1000);
    swapcontext(&away, &home);
    WORK(7);
}

int main(void)
{
    static char stack[1 << 16];
    getcontext(&away);
    away.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    away.uc_link = &home;
    makecontext(&away, t_suspended, 0);
    swapcontext(&home, &away);
    t_even(4);
    swapcontext(&home, &away);
    return 0;
}
