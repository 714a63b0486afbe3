// A little of all that an export can hold. With -DCHANGED it is a later build of the same program.
#include "probe.h"

#ifdef CHANGED
enum { WIDGETS = 30, BUFFER_WORK = 2 };
#else
enum { WIDGETS = 10, BUFFER_WORK = 50 };
#endif

struct Widget {
    virtual ~Widget() = default;
    char bytes[40];
};

extern "C" {

FRAME void t_widgets()
{
    WORK(30);
    for (int i = 0; i < WIDGETS; i++)
        KEEP(new Widget);
}

FRAME void t_buffer()
{
    void *buffer = malloc(1000000);
    KEEP(buffer);
    WORK(BUFFER_WORK);
    free(buffer);
}

INLINED void t_inlined()
{
    LEAK(300);
}

FRAME void t_host()
{
    WORK(10);
    t_inlined();
}

FRAME void t_outer()
{
    CALL(t_widgets());
    CALL(t_buffer());
}
}

int main()
{
    t_outer();
    t_host();
    return 0;
}
