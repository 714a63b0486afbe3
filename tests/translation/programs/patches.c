/* Patches code that has run, and prints what it returned before and after. With `announce`, tells
 * Valgrind of just the bytes that changed. Build with -fno-pie -no-pie. */
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

#include "probe.h"

enum { PAGE = 4096 };

static int announces;

static void patch(void *code, const void *bytes, size_t size)
{
    char *const page = (char *)((uintptr_t)code & -PAGE);
    REQUIRE(mprotect(page, (char *)code + size - page, PROT_READ | PROT_WRITE | PROT_EXEC) == 0);
    memcpy(code, bytes, size);
    if (announces)
        VALGRIND_DISCARD_TRANSLATIONS(code, size);
}

/* The successor overwrites the flags of the comparison, until it is patched to read them. */
extern char successor[];
__attribute__((naked, noinline)) int t_equal(long a, long b)
{
    __asm__("mov $0, %eax; cmp %rsi, %rdi; jmp successor\n"
            ".p2align 6; successor: xor %eax, %eax; nop; ret");
}

static void patch_successor(void)
{
    printf("%d%d ", t_equal(1, 1), t_equal(1, 2));
    patch(successor, "\x0f\x94\xc0" /* sete %al */, 3);
    printf("%d%d", t_equal(1, 1), t_equal(1, 2));
}

static int t_hook(void)
{
    return -1;
}

FRAME int t_is_hooked(void)
{
    return getpid() == -1;
}

/* In a program at a fixed address, the address of a library's function is its PLT entry. */
static void patch_plt(void)
{
    printf("%d%d ", t_is_hooked(), t_is_hooked());
    struct __attribute__((packed)) {
        uint8_t opcode;
        int32_t distance;
    } jump = {0xe9, (char *)t_hook - ((char *)getpid + sizeof jump)};
    patch(getpid, &jump, sizeof jump);
    printf("%d%d", t_is_hooked(), t_is_hooked());
}

int main(int argc, char **argv)
{
    announces = asked(argv, "announce");
    asked(argv, "plt") ? patch_plt() : patch_successor();
    return 0;
}
