/* As in Go, a thread's stack and a coroutine's are blocks of one heap, with no guard between. */
#include <pthread.h>

#include "fiber.h"

enum { STACK_SIZE = 1 << 18 };

static _Alignas(4096) char heap[2][STACK_SIZE];
static Fiber home, fiber;

FRAME void t_fiber(void)
{
    for (;;) {
        WORK(5);
        fiber_switch(&fiber, &home);
    }
}

FRAME void *t_thread(void *unused)
{
    fiber_make(&fiber, heap[0], STACK_SIZE, t_fiber);
    for (int turn = 0; turn < 3; turn++) {
        fiber_switch(&home, &fiber);
        WORK(2);
    }
    return NULL;
}

int main(void)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, heap[1], STACK_SIZE);
    pthread_t thread;
    pthread_create(&thread, &attributes, t_thread, NULL);
    return pthread_join(thread, NULL);
}
