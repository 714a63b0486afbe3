/* Has the names of D's collector, and hands out one block again and again. With OTHER_LANGUAGE it
 * has only those that other runtimes use too. With POOLS it has pools, in a layout of its own. */
#include <stddef.h>
#include <string.h>

#ifndef BLOCKS
#define BLOCKS 1
#endif

#define KEPT __attribute__((noipa))
#define GCX "_D4core8internal2gc4impl12conservativeQw3Gcx"

static char block[64];

#ifdef POOLS
static long state[64];

void *new_pool(long *gcx) __asm__(GCX "7newPoolMFNbmbZPSQChQCfQBzQBzQBxQCi4Pool");
KEPT void *new_pool(long *gcx)
{
    memset(gcx, 1, sizeof state);
    return gcx;
}

void sweep(long *gcx) __asm__(GCX "5sweepMFNbZm");
KEPT void sweep(long *gcx)
{
    gcx[0]++;
}
#endif

#ifndef OTHER_LANGUAGE
KEPT void gc_qalloc(void)
{
}
#endif

KEPT void *gc_malloc(size_t size, unsigned attributes, const void *type)
{
    (void)attributes, (void)type;
#ifdef POOLS
    new_pool(state);
    sweep(state);
#endif
    return size <= sizeof block ? block : NULL;
}

int main(void)
{
    for (int i = 0; i < BLOCKS; i++)
        gc_malloc(10, 8, (const void *)1);
    return 0;
}
