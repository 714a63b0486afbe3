/* A whole program, with no libc, whose instructions can be counted by eye. */
#include "function.inc"

FUNCTION _start                 /* 1 + 1000 * 3 + 3 */
    mov $1000, %ebx
1:  call t_branchy
    dec %ebx
    jnz 1b
    mov $60, %eax
    xor %edi, %edi
    syscall
END _start

FUNCTION t_branchy              /* 1000 * 2 + 250 * 3 + 750 */
    test $3, %ebx
    jnz 1f
    nop
    nop
    jmp t_leaf
1:  ret
END t_branchy

FUNCTION t_leaf                 /* 250 * 201: longer than any one translation */
    .rept 200
    nop
    .endr
    ret
END t_leaf
