/* Kinds of recursion, chosen by the argument. */
#include "probe.h"

FRAME void t_work(void)
{
    WORK(10);
    LEAK(500);
}

FRAME void t_odd(int depth);

FRAME void t_even(int depth)
{
    CALL(depth ? t_odd(depth - 1) : t_work());
}

FRAME void t_odd(int depth)
{
    CALL(t_even(depth - 1));
}

FRAME void t_descend(int depth)
{
    CALL(depth ? t_descend(depth - 1) : t_work());
}

FRAME void t_sort(void);

FRAME void t_eval(int sorts)
{
    if (sorts)
        t_sort();
    t_work();
    WORK(1);
}

FRAME void t_sort(void)
{
    t_eval(0);
    t_eval(0);
    WORK(3);
}

int main(int argc, char **argv)
{
    if (asked(argv, "mutual"))
        t_even(40);
    if (asked(argv, "deep"))
        t_descend(100000);
    if (asked(argv, "reentered"))
        t_eval(1);
    return 0;
}
