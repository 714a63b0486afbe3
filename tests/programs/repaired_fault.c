/* Faults in the middle of straight code, ten times each; the handler repairs them and resumes. */
#include <signal.h>
#include <sys/mman.h>

#include "probe.h"

enum { PAGE = 4096 };
static char *page;

FRAME void t_repair(int signal)
{
    mprotect(page, PAGE, PROT_READ | PROT_WRITE);
}

/* Five instructions. */
__attribute__((naked, noinline)) void t_store(char *to, long *steps)
{
    __asm__("incq (%rsi); incq (%rsi); movb $1, (%rdi); incq (%rsi); ret");
}

FRAME void t_callee(void)
{
    LEAK(100);
}

/* Five instructions, of which the call faults as it reads its target. */
__attribute__((naked, noinline)) void t_call(char *through, long *steps)
{
    __asm__("push %rax; incq (%rsi); call *8(%rdi); pop %rax; ret");
}

int main(void)
{
    page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ((void (**)(void))page)[1] = t_callee;
    signal(SIGSEGV, t_repair);
    long steps = 0;
    for (int round = 0; round < 10; round++) {
        mprotect(page, PAGE, PROT_NONE);
        t_store(page, &steps);
        mprotect(page, PAGE, PROT_NONE);
        t_call(page, &steps);
    }
    REQUIRE(steps == 40);
    return 0;
}
