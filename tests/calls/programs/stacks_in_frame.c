/* stacks_in_frame [unmap]: many coroutines have their stacks in one frame, and a longjmp out of one
 * of them goes to the caller of that frame. Unmapping memory must make no difference. */
#include <setjmp.h>
#include <sys/mman.h>

#include "fiber.h"

enum { FIBERS = 40, STACK_SIZE = 1 << 14, ROUNDS = 3, MAPPING_SIZE = 1 << 16 };

static Fiber home, fibers[FIBERS];
static int current;
static int is_over;
static jmp_buf out;

FRAME void t_fiber(void)
{
    while (!is_over)
        fiber_switch(&fibers[current], &home);
    longjmp(out, 1);
}

FRAME void t_host(int unmaps)
{
    _Alignas(16) char stacks[FIBERS][STACK_SIZE];
    for (int i = 0; i < FIBERS; i++)
        fiber_make(&fibers[i], stacks[i], STACK_SIZE, t_fiber);
    for (int round = 0; round < ROUNDS; round++) {
        for (current = 0; current < FIBERS; current++)
            fiber_switch(&home, &fibers[current]);
        if (unmaps && round == 0)
            munmap(mmap(NULL, MAPPING_SIZE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                   MAPPING_SIZE);
    }
    is_over = 1;
    fiber_switch(&home, &fibers[0]);
}

FRAME void t_outer(int unmaps)
{
    if (!setjmp(out))
        t_host(unmaps);
    WORK(2);
}

int main(int argc, char **argv)
{
    t_outer(asked(argv, "unmap"));
    WORK(1);
    return 0;
}
