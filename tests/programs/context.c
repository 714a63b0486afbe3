/* Two callers share a middle function, and each reaches only one of its callees. */
#include "probe.h"

FRAME void t_light(void)
{
    WORK(1);
    LEAK(100);
}

FRAME void t_heavy(void)
{
    WORK(9);
    LEAK(900);
}

FRAME void t_through(void (*callee)(void))
{
    CALL(callee());
}

FRAME void t_reader(void)
{
    CALL(t_through(t_light));
}

FRAME void t_writer(void)
{
    CALL(t_through(t_heavy));
}

int main(void)
{
    t_reader();
    t_writer();
    return 0;
}
