// A throw that passes a destructor, is caught and thrown again, and is caught for good.
#include "probe.h"

FRAME void t_cleanup() noexcept
{
    WORK(1);
    LEAK(100);
}

struct Guard {
    __attribute__((always_inline)) ~Guard()
    {
        t_cleanup();
    }
};

static volatile bool fails = true;

FRAME void t_thrower()
{
    if (fails)
        throw 7;
}

FRAME void t_guarded()
{
    const Guard guard;
    t_thrower();
}

FRAME void t_rethrower()
{
    try {
        t_guarded();
    } catch (...) {
        WORK(2);
        throw;
    }
}

FRAME void t_catcher()
{
    try {
        t_rethrower();
    } catch (int) {
        WORK(3);
        LEAK(300);
    }
}

int main()
{
    for (int round = 0; round < 10; round++)
        t_catcher();
    WORK(4);
}
