/* What the programs of support/random_program.py run on.
 *
 * Each function is handed its caller's Frame, and prints its own. So the output is the true call
 * tree, whatever happens to the machine's stack. The lines are:
 *     enter FRAME CALLER NAME
 *     work FRAME
 *     leak FRAME BYTES */
#ifndef RANDOM_RUNTIME_H
#define RANDOM_RUNTIME_H

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>

#include "probe.h"

enum { CALL_LIMIT = 600, DEPTH_LIMIT = 14, COROUTINES = 3, STACK_SIZE = 1 << 18 };

struct Coroutine {
    ucontext_t own, resumer;
    bool is_started, is_running;
    char stack[STACK_SIZE];
};

struct Frame {
    int id, depth;
    bool may_throw, is_in_handler;
    jmp_buf *landing;
    Coroutine *coroutine;
};

typedef void Function(const Frame *caller);
static Function *any_function();

static int entered;

static bool one_in(int chances)
{
    return random() % chances == 0;
}

/* Frames are not on the stack, where they would keep the compiler from making tail calls. */
static FRAME Frame *copy(const Frame *frame)
{
    static Frame frames[100 * CALL_LIMIT], *next = frames;
    *next = *frame;
    return next++;
}

static FRAME const Frame *enter(const Frame *caller, const char *name)
{
    Frame *self = copy(caller);
    self->id = ++entered;
    self->depth++;
    printf("enter %d %d %s\n", self->id, caller->id, name);
    return self;
}

static FRAME bool may_call(const Frame *self)
{
    return entered < CALL_LIMIT && self->depth < DEPTH_LIMIT && !one_in(3);
}

#define DO_WORK(self)                                                                              \
    do {                                                                                           \
        printf("work %d\n", (self)->id);                                                           \
        WORK(5);                                                                                   \
    } while (0)

#define DO_LEAK(self, bytes)                                                                       \
    do {                                                                                           \
        printf("leak %d %d\n", (self)->id, bytes);                                                 \
        LEAK(bytes);                                                                               \
    } while (0)

/* ---- Leaving frames ---- */

static FRAME const Frame *catching(const Frame *self)
{
    Frame *frame = copy(self);
    frame->may_throw = true;
    return frame;
}

static FRAME const Frame *landing_at(const Frame *self, jmp_buf *landing)
{
    Frame *frame = copy(self);
    frame->landing = landing;
    return frame;
}

FRAME void t_cleanup(const Frame *caller)
{
    const Frame *self = enter(caller, __func__);
    DO_LEAK(self, 1);
}

struct Guard {
    const Frame *owner;
    __attribute__((always_inline)) ~Guard()
    {
        CALL(t_cleanup(owner));
    }
};

/* ---- Other stacks ---- */

static Frame root;

FRAME void t_coroutine()
{
    const Frame *self = enter(&root, __func__);
    any_function()(self);
    self->coroutine->is_started = false;
}

/* Starts or resumes a coroutine. Now and then it drops a suspended one, and reuses its stack. */
static FRAME void resume()
{
    static Coroutine coroutines[COROUTINES];
    Coroutine *coroutine = &coroutines[random() % COROUTINES];
    if (coroutine->is_running)
        return;
    if (!coroutine->is_started || one_in(8)) {
        getcontext(&coroutine->own);
        coroutine->own.uc_stack = {coroutine->stack, 0, STACK_SIZE};
        coroutine->own.uc_link = &coroutine->resumer;
        makecontext(&coroutine->own, t_coroutine, 0);
        root = {};
        root.coroutine = coroutine;
    }
    coroutine->is_started = coroutine->is_running = true;
    swapcontext(&coroutine->resumer, &coroutine->own);
    coroutine->is_running = false;
}

FRAME void t_handler(int)
{
    CALL(any_function()(enter(&root, __func__)));
}

/* The handler may jump back to the interrupted stack. */
static FRAME void interrupt(const Frame *self)
{
    struct sigaction action = {};
    action.sa_handler = t_handler;
    action.sa_flags = SA_NODEFER;
    sigaction(SIGUSR1, &action, nullptr);
    root = {0, self->depth, false, true, self->landing, nullptr};
    raise(SIGUSR1);
}

int main(int, char **argv)
{
    srandom(atoi(argv[1]));
    const Frame *self = enter(&root, __func__);
    while (entered < CALL_LIMIT)
        any_function()(self);
}

#endif
