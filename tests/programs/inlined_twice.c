/* Two levels of inlining, which work, allocate and call. */
#include "probe.h"

FRAME void t_called(void)
{
    WORK(3);
}

INLINED void t_inner(void)
{
    WORK(2);   /* the inlined work */
    LEAK(100); /* the inlined allocation */
    CALL(t_called());
}

INLINED void t_outer(void)
{
    CALL(t_inner());
}

FRAME void t_host(void)
{
    WORK(1); /* the host's work */
    CALL(t_outer());
}

int main(void)
{
    for (int round = 0; round < 10; round++)
        t_host();
    return 0;
}
