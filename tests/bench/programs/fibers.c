/* Coroutines that pass numbers round a ring, on Boost.Context's switch. */
#include <stdio.h>
#include <stdlib.h>

#include "../../programs/fcontext.h"

enum { FIBERS = 100, STACK_SIZE = 1 << 16 };

__attribute__((noipa)) static long yield(Transfer *scheduler, long value)
{
    *scheduler = jump_fcontext(scheduler->context, (void *)value);
    return (long)scheduler->data;
}

static void body(Transfer scheduler)
{
    for (long value = (long)scheduler.data;;)
        value = yield(&scheduler, value % 2 ? 3 * value + 1 : value / 2 + 7);
}

int main(int argc, char **argv)
{
    void *fibers[FIBERS];
    for (int i = 0; i < FIBERS; i++)
        fibers[i] = make_fcontext((char *)malloc(STACK_SIZE) + STACK_SIZE, STACK_SIZE, body);
    long value = 1;
    for (long turn = 0, turns = atol(argv[argc - 1]); turn < turns; turn++) {
        const Transfer back = jump_fcontext(fibers[turn % FIBERS], (void *)(value % 100003));
        fibers[turn % FIBERS] = back.context;
        value = (long)back.data;
    }
    printf("%ld\n", value);
}
