// Two functions with equal code, of which the compiler or the linker keeps one.
// clang-format off
#include <stdlib.h>

struct metres { long value, error; };
struct seconds { long start, end; };
void *volatile sink;

static __attribute__((noinline)) struct metres *new_metres(void)
{
    struct metres *metres = malloc(sizeof *metres);
    sink = metres;
    return metres;
}

static __attribute__((noinline)) struct seconds *new_seconds(void)
{
    struct seconds *seconds = malloc(sizeof *seconds);
    sink = seconds;
    return seconds;
}

struct metres *volatile length;
struct seconds *volatile times[2];

int main(void)
{
    length = new_metres();
    times[0] = new_seconds();
    times[1] = new_seconds();
    for (int i = 0; i < 3; i++)
        sink = new_metres();
    for (int i = 0; i < 4; i++)
        sink = new_seconds();
}
