/* The program of lines-1.profile, whose test names the lines of WORK. */
#include "probe.h"

INLINED void t_inner(void)
{
    WORK(3);
    LEAK(64);
}

FRAME void t_host(void)
{
    WORK(1);
    t_inner();
}

int main(void)
{
    t_host();
}
