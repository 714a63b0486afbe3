/* Live bytes rise by a million every 100 units of work, four times, and then drop to none. Between
 * the second and third steps there is a spike that lasts a few instructions. */
#include "probe.h"

enum { STEPS = 4 };

FRAME void *t_step(void)
{
    return malloc(1000000);
}

FRAME void t_spike(void)
{
    void *const block = malloc(500000);
    KEEP(block);
    CALL(free(block));
}

FRAME void t_sizes(void)
{
    for (size_t size = 0; size <= 100; size++) {
        void *const block = malloc(size); /* NOLINT(clang-analyzer-optin.portability.UnixAPI) */
        KEEP(block);
        free(block);
    }
}

FRAME void t_doubling(void)
{
    void *block = NULL;
    for (size_t size = 1; size <= 1024; size *= 2) {
        block = realloc(block, size); /* NOLINT(bugprone-suspicious-realloc-usage) */
        KEEP(block);
    }
    CALL(free(block));
}

int main(void)
{
    void *steps[STEPS];
    t_sizes();
    t_doubling();
    for (int i = 0; i < STEPS; i++) {
        steps[i] = t_step();
        WORK(50);
        if (i == 1)
            t_spike();
        WORK(50);
    }
    for (int i = 0; i < STEPS; i++)
        free(steps[i]);
    WORK(100);
    return 0;
}
