/* A whole program, with no libc, whose instructions can be counted by eye. */
#include "function.inc"

#ifdef __aarch64__
FUNCTION _start
    mov w19, 1000
1:  bl t_branchy
    sub w19, w19, 1
    cbnz w19, 1b
    mov w8, 93
    mov w0, 0
    svc 0                       /* arm64 exits */
END _start

FUNCTION t_branchy
    tst w19, 3
    b.ne 1f
    nop
    nop
    b t_leaf                    /* arm64 jumps */
1:  ret                         /* arm64 returns */
END t_branchy
#else
FUNCTION _start                 /* 1 + 1000 * 3 + 3 */
    mov $1000, %ebx
1:  call t_branchy
    dec %ebx
    jnz 1b
    mov $60, %eax
    xor %edi, %edi
    syscall                     /* amd64 exits */
END _start

FUNCTION t_branchy              /* 1000 * 2 + 250 * 3 + 750 */
    test $3, %ebx
    jnz 1f
    nop
    nop
    jmp t_leaf                  /* amd64 jumps */
1:  ret                         /* amd64 returns */
END t_branchy
#endif

FUNCTION t_leaf                 /* 250 * 201: longer than any one translation */
    .rept 200
    nop
    .endr
    ret
END t_leaf
