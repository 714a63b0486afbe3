/* The first function of a stack pops its way above where it began, and then ends with a jump
 * through the PLT. Build it with -fcf-protection=none and -z now. */
#include "probe.h"

enum { TIMES = 10, WORDS = 4096 };

void t_switches(long *stack);

/* The new stack begins with a word to drop, and then the address to return to. */
ASSEMBLY(t_switches, "push %rbx; mov %rsp, %rbx; lea 1f(%rip), %rax; mov %rax, 8(%rdi);"
                     "mov %rdi, %rsp; jmp t_first; 1: mov %rbx, %rsp; pop %rbx; ret");
ASSEMBLY(t_first, "add $8, %rsp; jmp labs@PLT");

int main(void)
{
    static _Alignas(16) long stack[WORDS];
    for (int i = 0; i < TIMES; i++)
        t_switches(&stack[WORDS - 2]);
    return 0;
}
