/* Indirect calls, tail calls and jumps, for the compiler to send through thunks. */
#include "probe.h"

FRAME void t_left(void)
{
    WORK(1);
    LEAK(100);
}

FRAME void t_right(void)
{
    WORK(2);
}

static void (*volatile const targets[])(void) = {t_left, t_right};

FRAME void t_calls(int which)
{
    targets[which]();
    WORK(3);
}

FRAME void t_jumps(int which)
{
    targets[which]();
}

FRAME void t_goes_to(int which)
{
    static void *const labels[] = {&&first, &&second};
    goto *labels[which];
first:
    WORK(1);
second:
    WORK(1);
}

int main(void)
{
    for (int round = 0; round < 10; round++) {
        t_calls(round % 2);
        t_jumps(round % 2);
        t_goes_to(round % 2);
    }
    WORK(4);
    return 0;
}
