/* Calls and returns that do not pair up, or pair up only after many turns of the scheduler, in
 * threads and a forked child, under a timer and with faults. It prints what each has counted. */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 400000, THREAD_COUNT = 3, STACK_SIZE = 32 << 20, FAULTS = 20 };

typedef long Counter(long count);
Counter recurse, recurse_indirectly, only_call, only_return, return_elsewhere, recurse_and_fault;

__asm__("recurse: xor %eax, %eax; test %rdi, %rdi; jz 1f; dec %rdi; call recurse; inc %rax; 1: ret;"

        "recurse_indirectly: xor %eax, %eax; test %rdi, %rdi; jz 1f; dec %rdi;"
        "lea recurse_indirectly(%rip), %rcx; call *%rcx; inc %rax; 1: ret;"

        "only_call: xor %eax, %eax; 1: call 2f; ud2; 2: pop %rcx; inc %rax; dec %rdi; jnz 1b; ret;"

        "only_return: xor %eax, %eax; 1: inc %rax; dec %rdi; jz 2f;"
        "lea 1b(%rip), %rcx; push %rcx; 2: ret;"

        "return_elsewhere: xor %eax, %eax; 1: call 2f; ud2; inc %rax; dec %rdi; jnz 1b; ret;"
        "2: addq $2, (%rsp); ret;"

        "recurse_and_fault: dec %rdi; jz 1f; call recurse_and_fault; 1: mov (%rdi), %rax; ret");

static __thread sigjmp_buf escape;

static void on_signal(int number)
{
    if (number == SIGSEGV)
        siglongjmp(escape, 1);
    if (recurse(100) != 100)
        _exit(1);
}

static void *count_all(void *result)
{
    Counter *const counters[] = {recurse, recurse_indirectly, only_call, only_return,
                                 return_elsewhere};
    volatile long *const total = result;
    for (size_t i = 0; i < sizeof counters / sizeof *counters; i++)
        *total += counters[i](COUNT);
    for (volatile int i = 0; i < FAULTS; i++) {
        if (!sigsetjmp(escape, 1))
            recurse_and_fault(COUNT / FAULTS);
        ++*total;
    }
    return NULL;
}

int main(void)
{
    signal(SIGSEGV, on_signal);
    signal(SIGALRM, on_signal);
    const pid_t child = fork();
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 5000}, {0, 5000}}, NULL);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t threads[THREAD_COUNT];
    long totals[THREAD_COUNT] = {0};
    for (int i = 0; i < THREAD_COUNT; i++)
        pthread_create(&threads[i], &attributes, count_all, &totals[i]);
    for (int i = 0; i < THREAD_COUNT; i++) {
        pthread_join(threads[i], NULL);
        printf("%ld\n", totals[i]);
    }
    if (child)
        waitpid(child, NULL, 0);
    return 0;
}
