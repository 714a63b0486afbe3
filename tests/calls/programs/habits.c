/* habits SEED: coroutines that mostly pause as they did the time before, and now and then at a
 * place close by, by another way, or not at all since they are begun anew. Two have stacks of their
 * own, and two share one. Prints how often each went on by each way. */
#include <stdio.h>

#include "fiber.h"

enum { TASKS = 4, FIRST_SHARING = 2, WAYS = 2, STACK_SIZE = 1 << 14, TURNS = 3000 };

typedef struct {
    Fiber fiber;
    int has_begun;
    int way;
    int padding;
    int resumptions[WAYS];
    char saved[STACK_SIZE];
} Task;

static _Alignas(16) char stacks[FIRST_SHARING + 1][STACK_SIZE];
static Task tasks[TASKS];
static Fiber home;

FRAME void t_pause(Task *task, int way)
{
    char padding[task->padding];
    KEEP(padding);
    fiber_switch(&task->fiber, &home);
    task->resumptions[way]++;
    LEAK(1);
}

#define WAY(number)                                                                                \
    FRAME void t_way_##number(Task *task)                                                          \
    {                                                                                              \
        CALL(t_pause(task, number));                                                               \
    }
WAY(0)
WAY(1)

#define TASK(number)                                                                               \
    FRAME void t_task_##number(void)                                                               \
    {                                                                                              \
        for (Task *const task = &tasks[number];;)                                                  \
            (task->way ? t_way_1 : t_way_0)(task);                                                 \
    }
TASK(0)
TASK(1)
TASK(2)
TASK(3)

static int happens_once_in(int turns)
{
    return rand() % turns == 0;
}

static void take_turn(int number)
{
    static void (*const bodies[TASKS])(void) = {t_task_0, t_task_1, t_task_2, t_task_3};
    Task *const task = &tasks[number];
    char *const stack = stacks[number < FIRST_SHARING ? number : FIRST_SHARING];
    if (happens_once_in(5))
        task->way = rand() % WAYS;
    if (!task->has_begun || happens_once_in(5))
        task->padding = 1 + 48 * (rand() % 6);
    memcpy(stack, task->saved, STACK_SIZE);
    if (!task->has_begun || happens_once_in(40))
        fiber_make(&task->fiber, stack, STACK_SIZE, bodies[number]);
    task->has_begun = 1;
    fiber_switch(&home, &task->fiber);
    memcpy(task->saved, stack, STACK_SIZE);
}

int main(int argc, char **argv)
{
    srand(atoi(argv[1]));
    for (int turn = 0, number = 0; turn < TURNS; turn++) {
        if (happens_once_in(3))
            number = rand() % TASKS;
        take_turn(number);
    }
    for (int number = 0; number < TASKS; number++)
        for (int way = 0; way < WAYS; way++)
            printf("t_task_%d;t_way_%d;t_pause %d\n", number, way, tasks[number].resumptions[way]);
    return 0;
}
