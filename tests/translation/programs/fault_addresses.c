/* Faults in several ways, and prints where each handler was told that the fault happened,
 * and what it saw of the argument, which is 16. */
#define _GNU_SOURCE
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "probe.h"

static sigjmp_buf resume;
static char *reported;
static long argument;

static void handle(int signal, siginfo_t *details, void *context)
{
    (void)signal, (void)details;
    reported = (char *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    argument = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RDI];
    siglongjmp(resume, 1);
}

/* Each routine touches its argument at its label NAME_fault, amid other accesses. */
#define ROUTINE(name, before, instruction)                                                         \
    __asm__(".text\n" #name ": " before "\n" #name "_fault: " instruction "\n"                     \
            "mov (%rsp), %rdx; ret\n" #name "_end:");                                              \
    extern char name[], name##_fault[], name##_end[]

ROUTINE(first, "", "mov (%rdi), %rax");
ROUTINE(load, "mov (%rsp), %rdx; add $1, %rdx", "add (%rdi), %rdx");
ROUTINE(store, "push %rbx; pop %rbx", "movl $1, (%rdi)");
ROUTINE(after_branch, "test %rdi, %rdi; jz 1f; 1:", "mov (%rdi), %rax");
ROUTINE(atomic, "mov (%rsp), %rdx", "lock incl (%rdi)");
ROUTINE(in_helper, "mov (%rsp), %rdx", "fldt (%rdi); fstp %st(0)");
ROUTINE(misaligned, "mov (%rsp), %rdx", "movaps 1(%rsp), %xmm0");
ROUTINE(probe, "", "test %eax, (%rdi); jmp 1f; 1: cmp %eax, %eax");
ROUTINE(compare, "",
        "cmpl $0, (%rdi); lea 4(%rdi), %rdi; jz 1f; cmp %eax, %eax; 1: cmp %eax, %eax");
ROUTINE(far_in, ".rept 150; mov (%rsp), %rdx; .endr", "mov %rax, (%rdi)");

static void try(const char *name, char *start, const char *fault)
{
    if (!sigsetjmp(resume, 1))
        ((void (*)(void *))start)((void *)16);
    printf("%s %td %ld\n", name, reported - fault, argument);
}

/* Also runs a copy above 4 GB, where an address does not fit an instruction's immediate. */
static void try_twice(const char *name, char *start, const char *fault, const char *end)
{
    static char *high = (char *)0x7000000000;
    try(name, start, fault);
    high += 4096;
    REQUIRE(mmap(high, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1,
                 0) == high);
    try(name, memcpy(high, start, end - start), high + (fault - start));
}

#define TRY(name) try_twice(#name, name, name##_fault, name##_end)

int main(void)
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = handle, .sa_flags = SA_SIGINFO}, NULL);
    TRY(first);
    TRY(load);
    TRY(store);
    TRY(after_branch);
    TRY(atomic);
    TRY(in_helper);
    TRY(misaligned);
    TRY(probe);
    TRY(compare);
    TRY(far_in);
    return 0;
}
