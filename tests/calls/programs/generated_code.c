/* Writes a function that calls back, runs it, and rewrites it in place as one that jumps back. */
#include <sys/mman.h>

#include "probe.h"

static const unsigned char calls[] = {0x50, 0xff, 0xd7, 0x58,
                                      0xc3};             /* push; call *%rdi; pop; ret */
static const unsigned char jumps[] = {0x90, 0xff, 0xe7}; /* nop; jmp *%rdi */

FRAME void t_called(void)
{
    WORK(1);
}

FRAME void t_jumped_to(void)
{
    WORK(2);
}

FRAME void t_run(void (*code)(void (*)(void)), void (*callback)(void))
{
    for (int round = 0; round < 5; round++)
        code(callback);
    WORK(3);
}

int main(void)
{
    const int anything = PROT_READ | PROT_WRITE | PROT_EXEC;
    void *code = mmap(NULL, 4096, anything, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int round = 0; round < 2; round++) {
        t_run(memcpy(code, calls, sizeof calls), t_called);
        t_run(memcpy(code, jumps, sizeof jumps), t_jumped_to);
    }
    munmap(code, 4096);
    return 0;
}
