/* The program of dumped-*, whose tests name these figures. */
#include <valgrind/callgrind.h>

#include "probe.h"

static void *volatile block;

FRAME void t_start(void)
{
    WORK(2);
    block = malloc(5000);
    LEAK(100);
    free(block);
}

FRAME void t_serve(void)
{
    WORK(3);
    LEAK(700);
}

int main(void)
{
    t_start();
    CALLGRIND_DUMP_STATS;
    t_serve();
}
