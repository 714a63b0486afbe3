/* The peak is 1,005,000 bytes, 0.5% above an earlier one. */
#include "probe.h"

FRAME void *t_base(void)
{
    return malloc(1000000);
}

FRAME void t_scratch(size_t size)
{
    void *block = malloc(size);
    KEEP(block);
    CALL(free(block));
}

FRAME void t_early(void)
{
    CALL(t_scratch(16));
}

FRAME void t_spike(void)
{
    CALL(t_scratch(5000));
}

FRAME void t_late(void)
{
    LEAK(4999);
}

FRAME void t_release(void *block)
{
    free(block);
}

int main(void)
{
    void *base = t_base();
    for (int round = 0; round < 3; round++)
        t_early();
    t_spike();
    t_late();
    t_release(base);
    return 0;
}
