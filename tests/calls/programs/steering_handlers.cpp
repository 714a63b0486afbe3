// Handlers that do not come back to where they were called: they skip an instruction, throw, or
// switch to another coroutine, as a preemptive scheduler does. Build with -fnon-call-exceptions.
#include <csignal>
#include <ucontext.h>

#include "probe.h"

static int *volatile nowhere;
static ucontext_t home, task;

FRAME void t_skip(int, siginfo_t *, void *context)
{
#ifdef __aarch64__
    static_cast<ucontext_t *>(context)->uc_mcontext.pc += 4;
#else
    static_cast<ucontext_t *>(context)->uc_mcontext.gregs[REG_RIP] += 2;
#endif
}

FRAME void t_illegal()
{
#ifdef __aarch64__
    __asm__ volatile("udf 0");
#else
    __asm__ volatile("ud2");
#endif
    WORK(1);
}

FRAME void t_throw(int, siginfo_t *, void *)
{
    throw 1;
}

FRAME void t_crash()
{
    *nowhere = 1;
}

FRAME void t_catcher()
{
    try {
        t_crash();
    } catch (int) {
        WORK(2);
    }
}

FRAME void t_preempt(int, siginfo_t *, void *)
{
    swapcontext(&task, &home);
    WORK(3);
}

FRAME void t_task()
{
    for (;;) {
        raise(SIGUSR1);
        WORK(4);
    }
}

static void handle(int signal, void (*handler)(int, siginfo_t *, void *))
{
    struct sigaction action = {};
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO | SA_NODEFER;
    sigaction(signal, &action, nullptr);
}

int main()
{
    handle(SIGILL, t_skip);
    handle(SIGSEGV, t_throw);
    handle(SIGUSR1, t_preempt);

    static char stack[1 << 17];
    getcontext(&task);
    task.uc_stack = {stack, 0, sizeof stack};
    makecontext(&task, t_task, 0);
    swapcontext(&home, &task);

    for (int round = 0; round < 10; round++) {
        t_illegal();
        t_catcher();
        swapcontext(&home, &task);
        WORK(5);
    }
}
