/* Loses its translations between calls: by request, or by running more code than Valgrind keeps. */
#include <valgrind/valgrind.h>

#include "probe.h"

/* 20,002 instructions. */
FRAME void t_work(void)
{
    WORK(1);
}

/* 100,001 instructions, each a translation of its own. */
void t_sprawl(void);
#ifdef __aarch64__
ASSEMBLY(t_sprawl, ".rept 100000\n b 1f\n 1:\n .endr\n ret");
#else
ASSEMBLY(t_sprawl, ".rept 100000\n jmp 1f\n 1:\n .endr\n ret");
#endif

int main(int argc, char **argv)
{
    t_work();
    if (asked(argv, "request"))
        VALGRIND_DISCARD_TRANSLATIONS(t_work, 64);
    else
        t_sprawl();
    t_work();
    return 0;
}
