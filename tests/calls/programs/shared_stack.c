/* Two coroutines take turns on one stack, which is copied out and back, as in greenlet or libco. */
#include "fiber.h"

enum { STACK_SIZE = 1 << 15 };
static _Alignas(16) char stack[STACK_SIZE];
static Fiber home;

typedef struct {
    Fiber fiber;
    char saved[STACK_SIZE];
} Task;
static Task light, heavy;

FRAME void t_pause(Task *task)
{
    fiber_switch(&task->fiber, &home);
    LEAK(1);
}

FRAME void t_light(void)
{
    for (;;) {
        t_pause(&light);
        WORK(1);
    }
}

FRAME void t_heavy(void)
{
    for (;;) {
        t_pause(&heavy);
        WORK(3);
    }
}

static void take_turn(Task *task, void (*first)(void))
{
    memcpy(stack, task->saved, STACK_SIZE);
    if (first)
        fiber_make(&task->fiber, stack, STACK_SIZE, first);
    fiber_switch(&home, &task->fiber);
    memcpy(task->saved, stack, STACK_SIZE);
}

int main(void)
{
    for (int round = 0; round <= 10; round++) {
        take_turn(&light, round ? NULL : t_light);
        take_turn(&heavy, round ? NULL : t_heavy);
    }
    return 0;
}
