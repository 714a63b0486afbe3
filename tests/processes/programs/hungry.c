/* Makes the collector need ever more memory, while the program itself needs little. With "stacks"
 * it runs 4^10 stacks once each. With "blocks" it declares blocks that are never freed. */
#include <vgprof.h>

#include "many_paths.h"

FRAME void t_first(void)
{
    WORK(3);
}

FRAME void t_level0(void)
{
    KEEP(0);
}

LEVEL(t_level9, t_level8)
LEVEL(t_level10, t_level9)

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
