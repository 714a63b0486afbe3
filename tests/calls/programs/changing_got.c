/* One call and one tail call through the PLT run many times, while their pointer is changed, and
 * then made unreadable. Link with -z lazy. */
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>

#include "page_access.h"
#include "probe.h"

enum { TIMES = 10 };

static void repair(int signal, siginfo_t *info, void *context)
{
    set_access(info->si_addr, PROT_READ | PROT_WRITE);
}

FRAME void t_first(void)
{
    WORK(1);
}

FRAME void t_second(void)
{
    WORK(2);
}

__attribute__((naked, noinline)) void t_calls(void)
{
    __asm__("push %rax; call getppid@PLT; pop %rax; ret");
}

__attribute__((naked, noinline)) void t_jumps(void)
{
    __asm__("jmp getppid@PLT");
}

/* The entry is `jmp *pointer(%rip)`. */
static void (*volatile *pointer_of_entry(void))(void)
{
    const unsigned char *entry;
    __asm__("lea getppid@PLT(%%rip), %0" : "=r"(entry));
    REQUIRE(entry[0] == 0xFF && entry[1] == 0x25);
    return (void *)(entry + 6 + *(const int32_t *)(entry + 2));
}

int main(void)
{
    void (*volatile *const pointer)(void) = pointer_of_entry();
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = repair, .sa_flags = SA_SIGINFO}, NULL);
    for (int i = 0; i < 3 * TIMES; i++) {
        *pointer = i < TIMES ? t_first : t_second;
        if (i >= 2 * TIMES)
            set_access((const void *)pointer, PROT_NONE);
        t_calls();
        t_jumps();
    }
    return 0;
}
