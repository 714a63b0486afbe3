/* Faults that a handler repairs, or is told about. The argument names the case, which prints what
 * it saw. Link with -z lazy. */
#define _GNU_SOURCE
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <ucontext.h>
#include <unistd.h>

#include "page_access.h"
#include "probe.h"

enum { TIMES = 10 };

static sigjmp_buf escape;
static volatile greg_t faulted_at;
static _Alignas(PAGE) long guarded[PAGE / sizeof(long)];

static void repair(int signal, siginfo_t *info, void *context)
{
    set_access(info->si_addr, PROT_READ | PROT_WRITE);
}

static void give_up(int signal, siginfo_t *info, void *context)
{
    faulted_at = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    siglongjmp(escape, 1);
}

static void on_fault(void (*handler)(int, siginfo_t *, void *))
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, NULL);
}

/* `*left = --n; return n == 0`. Both ways on from the branch set the flags again. */
__attribute__((naked, noinline)) int t_count_down(long *left, long n)
{
    __asm__("sub $1, %rsi; mov %rsi, (%rdi); jz 1f\n"
            "xor %eax, %eax; ret\n"
            "1: xor %eax, %eax; inc %eax; ret");
}

static void flags(void)
{
    on_fault(repair);
    for (int i = 0; i < TIMES; i++) {
        set_access(guarded, PROT_READ);
        printf("%d", t_count_down(guarded, 1 + i % 2));
    }
}

/* Returns how far the call has moved the stack pointer. */
__attribute__((naked, noinline)) long t_call_libc(void)
{
    __asm__("push %rbx; mov %rsp, %rbx; call getppid@PLT\n"
            "mov %rsp, %rax; sub %rbx, %rax; mov %rbx, %rsp; pop %rbx; ret");
}

__attribute__((naked, noinline)) void t_count_and_jump_to_libc(long *count)
{
    __asm__("incq (%rdi); jmp getppid@PLT");
}

static void got(void)
{
    const char *slots;
    __asm__("lea _GLOBAL_OFFSET_TABLE_+24(%%rip), %0" : "=r"(slots));
    on_fault(repair);
    long moved = 0, count = 0;
    for (int i = 0; i < TIMES; i++) {
        set_access(slots, PROT_NONE);
        moved += t_call_libc();
        set_access(slots, PROT_NONE);
        t_count_and_jump_to_libc(&count);
    }
    printf("moved %ld, counted %ld", moved, count);
}

/* Valgrind runs rdtsc in a helper that touches no memory. */
__attribute__((naked, noinline)) void t_read_clock(void)
{
    __asm__("nop; nop; rdtsc; ret");
}

static void helper(void)
{
    on_fault(give_up);
    for (volatile int i = 0; i < TIMES; i++) {
        REQUIRE(prctl(PR_SET_TSC, PR_TSC_SIGSEGV) == 0);
        if (!sigsetjmp(escape, 1))
            t_read_clock();
        prctl(PR_SET_TSC, PR_TSC_ENABLE);
        printf("%lld", faulted_at - (greg_t)t_read_clock);
    }
}

/* As code does that chains to the previous handler, and does not check for SIG_IGN. */
static void call_ignored(void)
{
    void (*volatile const previous)(int) = SIG_IGN;
    on_fault(give_up);
    for (volatile int i = 0; i < TIMES; i++) {
        if (!sigsetjmp(escape, 1))
            previous(0);
        printf("%lld", faulted_at);
    }
}

/* Compares one byte of each, and returns whether they differ. */
__attribute__((naked, noinline)) int t_compare(const void *a, const void *b)
{
    __asm__("mov $1, %ecx; xor %eax, %eax; repe cmpsb; setne %al; ret");
}

static void comparison(void)
{
    on_fault(repair);
    for (int i = 0; i < TIMES; i++) {
        set_access(guarded, PROT_NONE);
        printf("%d", i % 2 ? t_compare(guarded, "x") : t_compare("x", guarded));
    }
}

__attribute__((naked, noinline)) void t_probe(const void *address)
{
    __asm__("mov (%rdi), %rax; lea 1(%rdi), %rax; ret");
}

static void probe(void)
{
    on_fault(give_up);
    set_access(guarded, PROT_NONE);
    if (!sigsetjmp(escape, 1))
        t_probe(guarded);
    printf("%d", faulted_at == (greg_t)t_probe);
}

FRAME void t_afterwards(void)
{
    WORK(3);
}

int main(int argc, char **argv)
{
    if (asked(argv, "flags"))
        flags();
    if (asked(argv, "got"))
        got();
    if (asked(argv, "helper"))
        helper();
    if (asked(argv, "ignored"))
        call_ignored();
    if (asked(argv, "comparison"))
        comparison();
    if (asked(argv, "probe"))
        probe();
    t_afterwards();
    return 0;
}
