/* Has Valgrind describe its code in the way that the argument names. */
#include <stdio.h>
#include <valgrind/valgrind.h>

#include "probe.h"

static int *volatile nowhere;

FRAME void t_inner(char **argv)
{
    if (asked(argv, "request"))
        VALGRIND_PRINTF_BACKTRACE("here\n");
    if (asked(argv, "crash"))
        *nowhere = 1;
}

int main(int argc, char **argv)
{
    char place[64] = "";
    if (asked(argv, "place"))
        VALGRIND_MAP_IP_TO_SRCLOC(t_inner, place);
    puts(place);
    t_inner(argv);
    return 0;
}
