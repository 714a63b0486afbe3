/* A few calls and blocks in a known order. tests/formats/frozen has a trace of it. */
#include <vgprof.h>

#include "probe.h"

struct Shape {
    virtual ~Shape() = default;
    long width = 0;
    long height = 0;
};

extern "C" {

FRAME Shape *t_make()
{
    Shape *shape = new Shape;
    KEEP(shape);
    return shape;
}

FRAME void t_short()
{
    WORK(1);
}

FRAME void t_long()
{
    WORK(3);
    t_short();
    void *block = malloc(100);
    KEEP(block);
    t_short();
    CALL(free(block));
}

FRAME void t_drop(Shape *shape)
{
    CALL(delete shape);
}
}

int main()
{
    Shape *shape = t_make();
    VGPROF_REGION_BEGIN("t_phase");
    t_long();
    VGPROF_REGION_END();
    t_drop(shape);
    return 0;
}
