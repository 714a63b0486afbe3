/* Does known work, and then needs more and more of what the argument names. */
#include <pthread.h>
#include <stdio.h>
#include <ucontext.h>
#include <vgprof.h>

#include "many_paths.h"

enum { PLENTY = 100000 };

FRAME void t_first(void)
{
    WORK(3);
    LEAK(1000);
}

FRAME void t_blocks_of_code(void)
{
#ifdef __aarch64__
    __asm__(".rept 20000; b 1f; 1:; .endr");
#else
    __asm__(".rept 20000; jmp 1f; 1:; .endr");
#endif
}

FRAME void t_live_blocks(void)
{
    for (int i = 0; i < PLENTY; i++)
        LEAK(8);
}

FRAME void t_types(void)
{
    static char pool[PLENTY];
    for (int i = 0; i < PLENTY; i++) {
        char type[16];
        sprintf(type, "Type%d", i);
        VGPROF_POOL_ALLOC(pool, &pool[i], 1, type);
    }
}

/* Each of 4^8 paths ends in a block that stays live. */
FRAME void t_level0(void)
{
    LEAK(8);
}

/* 8,000 functions, each of which calls the next. */
void chain(void);
#ifdef __aarch64__
__asm__(".macro link; .type link\\@, %function; link\\@: str x30, [sp, -16]!; bl 1f; ret\n"
        ".size link\\@, 12; 1:; .endm\n"
        ".text; chain: .rept 8000; link; .endr; bl suspend");
#else
__asm__(
    ".macro link; .type link\\@, @function; link\\@: call 1f; ret; .size link\\@, 6; 1:; .endm\n"
    ".text; chain: .rept 8000; link; .endr; push %rax; call suspend");
#endif

static ucontext_t home, away;

FRAME void suspend(void)
{
    for (;;)
        swapcontext(&away, &home);
}

static void *resume(void *unused)
{
    swapcontext(&home, &away);
    return unused;
}

/* The second thread needs all of the coroutine's contexts again, in one step. */
FRAME void t_migrate(void)
{
    static char stack[1 << 20];
    getcontext(&away);
    away.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&away, chain, 0);
    resume(NULL);
    pthread_t thread;
    REQUIRE(!pthread_create(&thread, NULL, resume, NULL) && !pthread_join(thread, NULL));
}

int main(int argc, char **argv)
{
    t_first();
    if (asked(argv, "code"))
        t_blocks_of_code();
    if (asked(argv, "blocks"))
        t_live_blocks();
    if (asked(argv, "types"))
        t_types();
    if (asked(argv, "paths"))
        t_level8();
    if (asked(argv, "migrate"))
        t_migrate();
    return 0;
}
