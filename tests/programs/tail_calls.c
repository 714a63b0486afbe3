/* With optimization, each of these calls is a jump. The argument is the length of the rally. */
#include "probe.h"

FRAME void t_last(void)
{
    WORK(1);
    LEAK(100);
}

static void (*volatile last)(void) = t_last;

FRAME void t_by_pointer(void)
{
    WORK(2);
    last();
}

FRAME void t_first(void)
{
    t_by_pointer();
}

FRAME void *t_wrapper(size_t size)
{
    return malloc(size);
}

FRAME long t_pong(long left);

FRAME long t_ping(long left)
{
    return left ? t_pong(left) : 0;
}

FRAME long t_pong(long left)
{
    return t_ping(left - 1);
}

int main(int argc, char **argv)
{
    for (int round = 0; round < 3; round++)
        t_first();
    KEEP(t_wrapper(700));
    KEEP(t_ping(argc > 1 ? atol(argv[1]) : 10));
    WORK(5);
    return 0;
}
