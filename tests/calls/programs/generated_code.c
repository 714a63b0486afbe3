/* Writes a function that calls back, runs it, and rewrites it in place as one that jumps back. */
#include <sys/mman.h>

#include "probe.h"

#ifdef __aarch64__
/* str x30, [sp, -16]!; blr x0; ldr x30, [sp], 16; ret */
static const unsigned calls[] = {0xf81f0ffe, 0xd63f0000, 0xf84107fe, 0xd65f03c0};
static const unsigned jumps[] = {0xd503201f, 0xd61f0000}; /* nop; br x0 */
#else
static const unsigned char calls[] = {0x50, 0xff, 0xd7, 0x58,
                                      0xc3};             /* push; call *%rdi; pop; ret */
static const unsigned char jumps[] = {0x90, 0xff, 0xe7}; /* nop; jmp *%rdi */
#endif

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

static void *place(char *code, const void *bytes, size_t size)
{
    memcpy(code, bytes, size);
    __builtin___clear_cache(code, code + size);
    return code;
}

int main(void)
{
    const int anything = PROT_READ | PROT_WRITE | PROT_EXEC;
    void *code = mmap(NULL, 4096, anything, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int round = 0; round < 2; round++) {
        t_run(place(code, calls, sizeof calls), t_called);
        t_run(place(code, jumps, sizeof jumps), t_jumped_to);
    }
    munmap(code, 4096);
    return 0;
}
