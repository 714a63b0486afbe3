/* Optimized code keeps these variables in registers, which its callees save or leave alone. */
#include <stdlib.h>

#include "probe.h"
#include "vgprof.h"

static volatile int zero;

/* Wipes the copies that calloc has left below the stack pointer and in the result's register. */
FRAME int t_wipe(void)
{
    volatile char bytes[1024];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = 0;
    return zero;
}

FRAME void t_dump(void)
{
    VGPROF_DUMP("holding");
}

FRAME void t_pass(void)
{
    CALL(t_dump());
}

FRAME void t_inner(void)
{
    char *volatile *scratch = calloc(1, 3000);
    zero = t_wipe();
    t_pass();
    scratch[zero] = NULL;
    free((void *)scratch);
}

FRAME void t_between(void)
{
    CALL(t_inner());
}

int main(void)
{
    char *volatile *first = calloc(1, 1000);
    char *volatile *second = calloc(1, 2000);
    zero = t_wipe();
    t_between();
    first[zero] = second[zero];
    free((void *)first);
    free((void *)second);
    return 0;
}
