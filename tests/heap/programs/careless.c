/* A program with its own malloc, which forgives the frees that glibc's would end it for. */
#include "probe.h"

static _Alignas(16) char arena[1 << 20];
static size_t used;

FRAME void *malloc(size_t size)
{
    used += (size + 31) / 16 * 16;
    return arena + used - (size + 15) / 16 * 16;
}

FRAME void free(void *block)
{
    KEEP(block);
}

FRAME void *realloc(void *block, size_t size)
{
    KEEP(block);
    return malloc(size);
}

FRAME void t_twice(void)
{
    void *const block = malloc(100);
    free(block);
    CALL(free(block));
}

FRAME void t_unknown(void)
{
    char *const block = malloc(20);
    const size_t addresses[] = {1, 4096, (size_t)block + 8, (size_t)&used, 1UL << 46, -8UL};
    for (size_t i = 0; i < sizeof addresses / sizeof *addresses; i++)
        free((void *)addresses[i]);
    KEEP(realloc(block + 1, 3));
}

int main(void)
{
    t_twice();
    t_unknown();
    return 0;
}
