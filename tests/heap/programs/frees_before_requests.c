/* Frees that are followed at once by a request, with no allocation in between. */
#include <vgprof.h>

#include "probe.h"

FRAME void t_free(void *block)
{
    CALL(free(block));
}

int main(void)
{
    void *const blocks[] = {malloc(1), malloc(20), malloc(300), malloc(4000), malloc(50000)};
    t_free(blocks[0]);
    VGPROF_ZERO();
    t_free(blocks[1]);
    VGPROF_STOP();
    t_free(blocks[2]);
    VGPROF_START();
    t_free(blocks[3]);
    VGPROF_DUMP(NULL);
    t_free(blocks[4]);
    return 0;
}
