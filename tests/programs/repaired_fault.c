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

FRAME void t_callee(void)
{
    LEAK(100);
}

/* Five instructions each. t_call faults as it reads the target of its call. */
void t_store(char *to, long *steps);
void t_call(char *through, long *steps);
#ifdef __aarch64__
enum { STEPS = 1 };
ASSEMBLY(t_store, "ldr x2, [x1]; add x2, x2, 1; strb w2, [x0]; str x2, [x1]; ret");
ASSEMBLY(t_call, "str x30, [sp, -16]!; ldr x2, [x0, 8]; blr x2; ldr x30, [sp], 16; ret");
#else
enum { STEPS = 4 };
__attribute__((naked, noinline)) void t_store(char *to, long *steps)
{
    __asm__("incq (%rsi); incq (%rsi); movb $1, (%rdi); incq (%rsi); ret");
}

__attribute__((naked, noinline)) void t_call(char *through, long *steps)
{
    __asm__("push %rax; incq (%rsi); call *8(%rdi); pop %rax; ret");
}
#endif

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
    REQUIRE(steps == 10 * STEPS);
    return 0;
}
