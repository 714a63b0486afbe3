/* Loads the control words of the SSE and x87 units with each bit changed in turn, and with all
 * that follow it, and prints what they then read as. */
#include <stdio.h>

enum { DEFAULT_SSE = 0x1F80, DEFAULT_X87 = 0x37F };

__attribute__((noipa)) static unsigned through_sse(unsigned word)
{
    __asm__ volatile("ldmxcsr %0; stmxcsr %0" : "+m"(word));
    return word;
}

__attribute__((noipa)) static unsigned through_x87(unsigned short word)
{
    __asm__ volatile("fldcw %0; fnstcw %0" : "+m"(word));
    return word;
}

static void try_changes(unsigned changes)
{
    const unsigned sse = through_sse(DEFAULT_SSE ^ changes);
    const unsigned x87 = through_x87(DEFAULT_X87 ^ changes);
    through_sse(DEFAULT_SSE);
    through_x87(DEFAULT_X87);
    fprintf(stderr, "%04x: %04x %04x\n", changes, sse, x87);
}

int main(void)
{
    try_changes(0x8040);
    for (unsigned bit = 0; bit < 16; bit++) {
        try_changes(1U << bit);
        try_changes(0xFFFF >> bit << bit);
    }
}
