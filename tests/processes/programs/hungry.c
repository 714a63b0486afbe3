/* Makes the collector need ever more memory, while the program itself needs little. With "stacks"
 * it runs 4^10 stacks once each. With "blocks" it declares blocks that are never freed. */
#include <vgprof.h>

#include "probe.h"

FRAME void t_first(void)
{
    WORK(3);
}

FRAME void t_level0(void)
{
    KEEP(0);
}

#define LEVEL(name, below)                                                                         \
    FRAME void name(void)                                                                          \
    {                                                                                              \
        CALL(below());                                                                             \
        CALL(below());                                                                             \
        CALL(below());                                                                             \
        CALL(below());                                                                             \
    }
#define FIVE_LEVELS(name, below)                                                                   \
    LEVEL(name##_1, below)                                                                         \
    LEVEL(name##_2, name##_1)                                                                      \
    LEVEL(name##_3, name##_2) LEVEL(name##_4, name##_3) LEVEL(name, name##_4)

FIVE_LEVELS(t_level5, t_level0)
FIVE_LEVELS(t_level10, t_level5)

FRAME void t_blocks(void)
{
    static char pool[4 << 20];
    for (size_t at = 0; at < sizeof pool; at++)
        VGPROF_POOL_ALLOC(pool, pool + at, 1, "item");
}

int main(int argc, char **argv)
{
    t_first();
    if (asked(argv, "stacks"))
        t_level10();
    if (asked(argv, "blocks"))
        t_blocks();
    return 0;
}
