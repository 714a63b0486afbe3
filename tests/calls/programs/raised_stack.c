/* A coroutine's first function raises the stack pointer by several pages before it makes a call.
 * A longjmp then stays within that call. */
#include <setjmp.h>

#include "fiber.h"

static _Alignas(16) char stack[1 << 16];
static Fiber home, fiber;
static jmp_buf back;

FRAME void t_throw(void)
{
    longjmp(back, 1);
}

FRAME void t_body(void)
{
    if (!setjmp(back))
        t_throw();
    WORK(2);
    CALL(fiber_switch(&fiber, &home));
}

void t_entry(void);
ASSEMBLY(t_entry, "add $8200, %rsp; call t_body; ud2");

int main(void)
{
    fiber_make(&fiber, stack, sizeof stack / 2, t_entry);
    fiber_switch(&home, &fiber);
    WORK(1);
    return 0;
}
