/* regions N: N regions, each with a name of its own and one allocation. */
#include <stdio.h>
#include <stdlib.h>
#include <vgprof.h>

static void *volatile block;

int main(int argc, char **argv)
{
    for (int request = atoi(argv[argc - 1]); request > 0; request--) {
        char name[32];
        snprintf(name, sizeof name, "request %d", request);
        VGPROF_REGION_BEGIN(name);
        block = malloc(8);
        free(block);
        VGPROF_REGION_END();
    }
}
