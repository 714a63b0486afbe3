/* arm64 code that makes a linker add some of its own. Put .far beyond the reach of a branch. */
#include "function.inc"

FUNCTION _start                 /* 1 + 10 * 5 + 3, and 10 veneers */
    mov w19, 10
1:  bl t_far
    bl t_jumps_far
    bl t_patched
    sub w19, w19, 1
    cbnz w19, 1b
    mov w8, 93
    mov w0, 0
    svc 0
END _start

FUNCTION t_jumps_far            /* 1, and a veneer */
    b t_far
END t_jumps_far

/* Erratum 843419 of the Cortex-A53 takes these three instructions at the end of a page. */
    .p2align 12
    .skip 4096 - 8
FUNCTION t_patched              /* 4, and 2 jumps to and from the patch */
    adrp x0, word
    ldr x1, [sp]
    ldr x2, [x0, :lo12:word]
    ret
END t_patched

    .section .far, "ax"
FUNCTION t_far                  /* 1 */
    ret
END t_far

    .data
    .p2align 3
word:
    .quad 0
