/* With -DLIBRARY a shared library, and otherwise the program that calls it. */
#include "probe.h"

void t_exported(void);
void t_chosen(void);

#ifdef LIBRARY
FRAME void t_interposable(void)
{
    WORK(1);
    LEAK(100);
}

FRAME void t_exported(void)
{
    CALL(t_interposable());
}

static FRAME void t_implementation(void)
{
    WORK(2);
}

__attribute__((used)) static void (*choose(void))(void)
{
    return t_implementation;
}

void t_chosen(void) __attribute__((ifunc("choose")));
#else
FRAME void t_caller(void)
{
    t_exported();
    CALL(t_chosen());
}

FRAME void t_tail_caller(void)
{
    t_exported();
}

int main(void)
{
#ifdef TAKE_ADDRESS
    KEEP(t_exported);
#endif
    for (int round = 0; round < 5; round++) {
        t_tail_caller();
        t_caller();
    }
    return 0;
}
#endif
