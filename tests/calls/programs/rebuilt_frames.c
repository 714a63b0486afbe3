/* As a JIT does when it deoptimizes: a frame is dropped, a larger one is built in its place, and
 * another function carries on in that. */
#include "probe.h"

FRAME void t_called(void)
{
    WORK(1);
}

#define FUNCTION(name, code)                                                                       \
    void name(void);                                                                               \
    __asm__(".text; .type " #name ", @function; " #name ":" code "; .size " #name ", . - " #name)

#define REBUILD "lea 16(%rsp), %rax; push %rax; mov (%rsp), %rsp; sub $216, %rsp;"
#define FINISH "call t_called; add $200, %rsp; ret"

FUNCTION(t_returning, REBUILD "lea t_slow(%rip), %rax; push %rax; ret");
FUNCTION(t_slow, FINISH);
FUNCTION(t_calling, REBUILD FINISH);

int main(void)
{
    for (int round = 0; round < 5; round++) {
        CALL(t_returning());
        CALL(t_calling());
    }
    return 0;
}
