/* Uses of coroutines, chosen by the argument. */
#include <pthread.h>

#include "fiber.h"

enum { STACK_SIZE = 1 << 15 };
static Fiber home, light, heavy;

FRAME void t_light_step(void)
{
    fiber_switch(&light, &home);
    WORK(1);
    LEAK(100);
}

FRAME void t_heavy_step(void)
{
    fiber_switch(&heavy, &home);
    WORK(3);
    LEAK(300);
}

FRAME void t_light(void)
{
    for (;;)
        t_light_step();
}

FRAME void t_heavy(void)
{
    for (;;)
        t_heavy_step();
}

/* The first round only starts them. */
FRAME void *t_schedule(void *rounds)
{
    for (long round = 0; round < (long)rounds; round++) {
        fiber_switch(&home, &light);
        fiber_switch(&home, &heavy);
        WORK(2);
    }
    return NULL;
}

FRAME void t_brief(void)
{
    LEAK(1);
    CALL(fiber_switch(&light, &home));
    LEAK(2);
    CALL(fiber_switch(&light, &home));
}

FRAME void t_task(void)
{
    CALL(t_brief());
}

/* Each is left for good in the middle of t_brief, and a later one takes over its stack. */
FRAME void t_spawn(char *stacks, int count)
{
    for (int task = 0; task < count; task++) {
        fiber_make(&light, stacks + task % 2 * STACK_SIZE, STACK_SIZE, t_task);
        fiber_switch(&home, &light);
        fiber_switch(&home, &light);
    }
    WORK(1);
}

int main(int argc, char **argv)
{
    static _Alignas(16) char in_data[2 * STACK_SIZE];
    _Alignas(16) char in_main[2 * STACK_SIZE];
    char *stacks = asked(argv, "in-main") ? in_main : in_data;

    if (asked(argv, "many")) {
        t_spawn(stacks, 100000);
        return 0;
    }
    fiber_make(&light, stacks, STACK_SIZE, t_light);
    fiber_make(&heavy, stacks + STACK_SIZE, STACK_SIZE, t_heavy);
    t_schedule((void *)11);
    if (asked(argv, "migrate")) {
        pthread_t thread;
        pthread_create(&thread, NULL, t_schedule, (void *)5);
        pthread_join(thread, NULL);
    }
    return 0;
}
