/* Reaches each of 4^8 leaves by its own path, while blocks, a recursion and a coroutine stay live.
 */
#include <ucontext.h>

#include "probe.h"

static void *kept;
static ucontext_t home, away;

FRAME void t_level0(void)
{
    free(kept);
    kept = malloc(24);
}

#define LEVEL(name, below)                                                                         \
    FRAME void name(void)                                                                          \
    {                                                                                              \
        CALL(below());                                                                             \
        CALL(below());                                                                             \
        CALL(below());                                                                             \
        CALL(below());                                                                             \
    }

LEVEL(t_level1, t_level0)
LEVEL(t_level2, t_level1)
LEVEL(t_level3, t_level2)
LEVEL(t_level4, t_level3)
LEVEL(t_level5, t_level4)
LEVEL(t_level6, t_level5)
LEVEL(t_level7, t_level6)
LEVEL(t_level8, t_level7)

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
