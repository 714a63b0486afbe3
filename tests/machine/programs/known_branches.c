/* Branches whose mispredictions follow from the predictor. It is trained before counting begins. */
#include "probe.h"
#include "vgprof.h"

FRAME void t_left(void)
{
    KEEP(1);
}

FRAME void t_right(void)
{
    KEEP(2);
}

/* One branch for each turn. */
FRAME void t_loop(long turns)
{
    do
        KEEP(turns);
    while (--turns);
}

/* Longer than the history, which so cannot tell when it ends. */
FRAME void t_long_loops(void)
{
    for (int round = 0; round < 100; round++)
        t_loop(50);
}

/* A whole round fits the history. */
FRAME void t_short_loops(void)
{
    for (int round = 0; round < 100; round++)
        t_loop(3);
}

FRAME void t_call(void (*first)(void), void (*second)(void))
{
    void (*volatile const targets[])(void) = {first, second};
#pragma GCC unroll 1
    for (int turn = 0; turn < 1000; turn++)
        targets[turn % 2]();
}

FRAME void t_steady(void)
{
    CALL(t_call(t_right, t_right));
}

FRAME void t_alternating(void)
{
    CALL(t_call(t_left, t_right));
}

int main(int argc, char **argv)
{
    void (*const loops)(void) = asked(argv, "long") ? t_long_loops : t_short_loops;
    for (volatile int pass = 0; pass < 8; pass++) {
        VGPROF_ZERO();
        loops();
        t_steady();
        t_alternating();
    }
    VGPROF_STOP();
    return 0;
}
