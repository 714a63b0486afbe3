/* Coroutines with stacks of their own, switched in one of three ways. A body must not return. */
#ifndef FIBER_H
#define FIBER_H

#include "probe.h"

#if defined SWITCH_UCONTEXT
#include <ucontext.h>

typedef ucontext_t Fiber;

static void fiber_make(Fiber *fiber, char *stack, size_t size, void (*body)(void))
{
    getcontext(fiber);
    fiber->uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    fiber->uc_link = NULL;
    makecontext(fiber, body, 0);
}

INLINED void fiber_switch(Fiber *from, Fiber *to)
{
    swapcontext(from, to);
}

#elif defined SWITCH_BOOST
#include "fcontext.h"

typedef struct {
    void *context;
    void (*body)(void);
} Fiber;

static Fiber *entered;

static void fiber_enter(Transfer transfer)
{
    ((Fiber *)transfer.data)->context = transfer.context;
    CALL(entered->body());
}

static void fiber_make(Fiber *fiber, char *stack, size_t size, void (*body)(void))
{
    *fiber = (Fiber){make_fcontext(stack + size, size, fiber_enter), body};
}

INLINED void fiber_switch(Fiber *from, Fiber *to)
{
    entered = to;
    const Transfer transfer = jump_fcontext(to->context, from);
    ((Fiber *)transfer.data)->context = transfer.context;
}

#elif defined SWITCH_BY_HAND
/* The usual few lines of assembly, which end in a return. */
typedef void **Fiber;

#ifdef __aarch64__
void fiber_switch(Fiber *from, Fiber *to) __asm__("fiber_switch");
ASSEMBLY(fiber_switch, "stp x29, x30, [sp, -96]!; stp x19, x20, [sp, 16]; stp x21, x22, [sp, 32]\n"
                       "stp x23, x24, [sp, 48]; stp x25, x26, [sp, 64]; stp x27, x28, [sp, 80]\n"
                       "mov x2, sp; str x2, [x0]\n"
                       "ldr x2, [x1]; mov sp, x2\n"
                       "ldp x27, x28, [sp, 80]; ldp x25, x26, [sp, 64]; ldp x23, x24, [sp, 48]\n"
                       "ldp x21, x22, [sp, 32]; ldp x19, x20, [sp, 16]; ldp x29, x30, [sp], 96\n"
                       "ret");

static void fiber_make(Fiber *fiber, char *stack, size_t size, void (*body)(void))
{
    *fiber = (void **)(stack + size) - 12;
    (*fiber)[0] = NULL;
    (*fiber)[1] = body;
}
#else
__attribute__((naked, noinline)) static void fiber_switch(Fiber *from, Fiber *to)
{
    __asm__("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
            "mov %rsp, (%rdi)\n"
            "mov (%rsi), %rsp\n"
            "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
            "ret");
}

static void fiber_make(Fiber *fiber, char *stack, size_t size, void (*body)(void))
{
    void **top = (void **)(stack + size);
    top[-1] = NULL;
    top[-2] = body;
    *fiber = top - 8;
}
#endif
#endif

#endif
