/* Big and realigned frames move the stack pointer as a switch of stacks would. They run on the
 * first stack, in a thread, a handler, a coroutine, and on a stack that is borrowed for one call.
 */
#include <alloca.h>
#include <pthread.h>
#include <signal.h>

#define SWITCH_UCONTEXT
#include "fiber.h"

static _Alignas(16) char stack[1 << 20];
static Fiber home, fiber;

FRAME void t_leaf(void *memory)
{
    LEAK(1);
}

FRAME void t_big_frames(int size)
{
    _Alignas(4096) char aligned[8];
    for (int round = 0; round < 3; round++) {
        char varying[size];
        t_leaf(varying);
    }
    t_leaf(alloca(size));
    t_leaf(aligned);
    WORK(1);
}

FRAME void t_body(void)
{
    t_big_frames(100000);
    WORK(2);
}

FRAME void *t_thread(void *unused)
{
    t_body();
    return NULL;
}

FRAME void t_handler(int signal)
{
    CALL(t_body());
}

FRAME void t_fiber(void)
{
    t_body();
    CALL(fiber_switch(&fiber, &home));
}

void call_on(char *top, void (*function)(void));
#ifdef __aarch64__
ASSEMBLY(call_on, "stp x29, x30, [sp, -16]!; mov x29, sp; mov sp, x0; blr x1;"
                  "mov sp, x29; ldp x29, x30, [sp], 16; ret");
#else
ASSEMBLY(call_on, "push %rbp; mov %rsp, %rbp; mov %rdi, %rsp; call *%rsi; leave; ret");
#endif

int main(void)
{
    t_body();

    pthread_t thread;
    pthread_create(&thread, NULL, t_thread, NULL);
    pthread_join(thread, NULL);

    signal(SIGUSR1, t_handler);
    raise(SIGUSR1);

    fiber_make(&fiber, stack, sizeof stack, t_fiber);
    fiber_switch(&home, &fiber);

    call_on(stack + sizeof stack, t_body);
    WORK(3);
    return 0;
}
