/* As a JIT does when it deoptimizes: a frame is dropped, a larger one is built in its place, and
 * another function carries on in that. */
#include "probe.h"

FRAME void t_called(void)
{
    WORK(1);
}

#ifdef __aarch64__
#define REBUILD                                                                                    \
    "str x30, [sp, -16]!; add x9, sp, 16; str x9, [sp, 8]; ldr x9, [sp, 8]; mov sp, x9; sub sp, "  \
    "sp, 208;"
#define RETURN_TO_SLOW "adr x30, t_slow; ret"
#define FINISH "bl t_called; add sp, sp, 192; ldr x30, [sp], 16; ret"
#else
#define REBUILD "lea 16(%rsp), %rax; push %rax; mov (%rsp), %rsp; sub $216, %rsp;"
#define RETURN_TO_SLOW "lea t_slow(%rip), %rax; push %rax; ret"
#define FINISH "call t_called; add $200, %rsp; ret"
#endif

void t_returning(void);
void t_calling(void);
ASSEMBLY(t_returning, REBUILD RETURN_TO_SLOW);
ASSEMBLY(t_slow, FINISH);
ASSEMBLY(t_calling, REBUILD FINISH);

int main(void)
{
    for (int round = 0; round < 5; round++) {
        CALL(t_returning());
        CALL(t_calling());
    }
    return 0;
}
