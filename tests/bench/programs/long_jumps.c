/* A parser that gives up on most of its inputs by longjmp, a few calls deep. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf recovery;

__attribute__((noipa)) static long parse(long input, int depth)
{
    if (input % 5 == 0)
        longjmp(recovery, 1);
    return depth ? input % 10 + parse(input / 3 + depth, depth - 1) : 0;
}

int main(int argc, char **argv)
{
    static long sum, input, failures;
    for (const long inputs = atol(argv[argc - 1]); input < inputs; input++) {
        if (setjmp(recovery))
            failures++;
        else
            sum += parse(input, 8);
    }
    printf("%ld %ld\n", sum, failures);
}
