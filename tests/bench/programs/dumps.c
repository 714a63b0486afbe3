/* dumps N: N dumps, each after some allocations of which a few stay live. */
#include <stdlib.h>
#include <valgrind/callgrind.h>

static void *volatile block;

int main(int argc, char **argv)
{
    for (int dump = atoi(argv[argc - 1]); dump > 0; dump--) {
        for (int i = 0; i < 2000; i++) {
            block = malloc(16 + i % 700);
            if (i % 100)
                free(block);
        }
        CALLGRIND_DUMP_STATS;
    }
}
