/* Jumps out of three frames, and out of the inner levels of a recursion. */
#include <setjmp.h>

#include "probe.h"

static jmp_buf landing;

FRAME void t_jumper(void)
{
    WORK(1);
    longjmp(landing, 1);
}

FRAME void t_passed(void)
{
    CALL(t_jumper());
}

FRAME void t_landed(void)
{
    WORK(2);
    LEAK(100);
}

FRAME void t_catcher(void)
{
    if (setjmp(landing) == 0)
        t_passed();
    WORK(3);
    CALL(t_landed());
}

FRAME void t_nested(int depth);

FRAME void t_between(int depth)
{
    CALL(t_nested(depth));
}

FRAME void t_nested(int depth)
{
    if (depth == 5)
        longjmp(landing, 1);
    if (depth > 0 || setjmp(landing) == 0)
        t_between(depth + 1);
    WORK(4);
}

int main(void)
{
    for (int round = 0; round < 10; round++)
        t_catcher();
    t_nested(0);
    WORK(5);
    return 0;
}
