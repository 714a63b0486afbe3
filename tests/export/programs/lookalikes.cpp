// Names that a search could mistake for each other, and costs that a page could put in the wrong
// row.
#include "probe.h"

struct Hit {
    virtual ~Hit() = default;
    char bytes[1000 - sizeof(void *)];
};

struct Miss {
    virtual ~Miss() = default;
    char bytes[500 - sizeof(void *) - 4];
};

struct OnlyAParameter {
    int value;
};

FRAME void operator||(OnlyAParameter, OnlyAParameter)
{
    WORK(7);
}

FRAME void t_left()
{
    KEEP(new Hit); // left
}

FRAME void t_right()
{
    for (int i = 0; i < 2; i++)
        KEEP(new Hit); // right
}

FRAME void t_find_hits()
{
    LEAK(40000);
    CALL(t_left());
}

INLINED void t_dot()
{
    WORK(5);
}

FRAME void t_host()
{
    WORK(1); // <b>host</b></script>
    t_dot();
}

FRAME void t_twice()
{
    CALL(t_host());
    CALL(t_host());
}

FRAME void t_dispose(void *block)
{
    CALL(operator delete(block));
}

// Both types are freed by one call, whose instructions therefore have no type.
FRAME void t_churn()
{
    Miss *const miss = new Miss;
    Hit *const hit = new Hit;
    void *const blocks[] = {miss, hit};
    for (volatile int i = 0; i < 2; i = i + 1)
        t_dispose(blocks[i]);
}

FRAME void t_library()
{
    static char text[] = "12345";
    for (int i = 0; i < 1000; i++)
        KEEP(strtol(text, nullptr, 10));
}

int main()
{
    OnlyAParameter{} || OnlyAParameter{};
    t_find_hits();
    t_right();
    t_host();
    t_twice();
    t_churn();
    t_library();
    return 0;
}
