/* Makes millions of calls, with no return and no system call between them, and prints how many. */
#include <stdio.h>

long only_call(long count);

__asm__("only_call: xor %eax, %eax; 1: call 2f; ud2; 2: pop %rcx; inc %rax; dec %rdi; jnz 1b; ret");

int main(void)
{
    printf("%ld", only_call(5000000));
    return 0;
}
