/* Tiny functions: plain calls, recursion, and a comparison called through a pointer. */
#include <stdio.h>
#include <stdlib.h>

#define TINY static __attribute__((noipa))

TINY unsigned rotate(unsigned value)
{
    return value << 5 | value >> 27;
}

TINY unsigned mix(unsigned hash, unsigned value)
{
    return rotate(hash) * 31 + value;
}

TINY long fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

TINY int compare(const void *left, const void *right)
{
    const unsigned a = *(const unsigned *)left, b = *(const unsigned *)right;
    return (a > b) - (a < b);
}

int main(int argc, char **argv)
{
    enum { COUNT = 20000 };
    static unsigned values[COUNT];
    unsigned hash = 1;
    for (int round = argc > 1 ? atoi(argv[1]) : 1; round > 0; round--) {
        for (int i = 0; i < 10 * COUNT; i++)
            values[i % COUNT] = hash = mix(hash, i);
        qsort(values, COUNT, sizeof *values, compare);
        hash += values[COUNT / 2] + fibonacci(26);
    }
    printf("%u\n", hash);
    return 0;
}
