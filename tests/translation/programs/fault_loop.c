/* Loops that fault on every round, and make no system call. Each ends when a timer's handler runs,
 * which is only between turns of the scheduler. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

/* Far more than a turn has room for, but few enough that a turn without end does not hang the test.
 */
enum { MOST_ROUNDS = 200000, WORK = 1000 };

static jmp_buf escape;
static volatile sig_atomic_t is_over;

static void on_fault(int number)
{
    (void)number;
    _longjmp(escape, 1);
}

static void on_timer(int number)
{
    (void)number;
    is_over = 1;
}

static void fault_in_load(void)
{
    __asm__ volatile("mov 0, %%rax" ::: "rax");
}

/* This one faults in a function of VEX's, and not in a translation. */
static void fault_in_helper(void)
{
    __asm__ volatile("fnstenv 0");
}

static const char *loop(void (*fault)(void))
{
    for (volatile int round = 0; round < MOST_ROUNDS && !is_over; round++) {
        for (volatile int i = 0; i < WORK; i++)
            continue;
        if (!_setjmp(escape))
            fault();
    }
    return is_over ? "interrupted" : "starved";
}

int main(void)
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_fault, .sa_flags = SA_NODEFER}, NULL);
    signal(SIGVTALRM, on_timer);
    void (*const faults[])(void) = {fault_in_load, fault_in_helper};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        is_over = 0;
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {0, 20000}}, NULL);
        puts(loop(faults[i]));
    }
    return 0;
}
