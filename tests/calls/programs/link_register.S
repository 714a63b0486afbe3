/* arm64 code whose stack pointer does not show which function runs. It needs no libc. */
#include "function.inc"

FUNCTION _start                 /* 1 + 3 * 9 + 3 */
    mov w19, 3                  /* later rounds take the paths that the first has prepared */
1:  mov w0, 5
    bl t_loops_to_its_entry
    bl t_outer
    bl t_returns_by_jump
    bl t_catches
    bl t_recurs_as_a_leaf
    bl t_falls_through
    sub w19, w19, 1
    cbnz w19, 1b
    mov w8, 93
    mov w0, 0
    svc 0
END _start

FUNCTION t_loops_to_its_entry   /* 5 * 2 + 1 */
    sub w0, w0, 1
    cbnz w0, t_loops_to_its_entry
    ret
END t_loops_to_its_entry

FUNCTION t_outer                /* 4: it and its callees have one stack pointer */
    mov x14, x30
    bl t_inner
    bl t_leaf
    ret x14
END t_outer

FUNCTION t_inner                /* 4 */
    mov x15, x30
    bl t_leaf
    mov x30, x15
    b t_last
END t_inner

FUNCTION t_last                 /* 1 */
    ret
END t_last

FUNCTION t_returns_by_jump      /* 1 */
    br x30
END t_returns_by_jump

FUNCTION t_catches              /* 7 */
    str x30, [sp, -16]!
    mov x20, sp
    adr x21, 1f
    bl t_passed
    udf 0
1:  bl t_leaf
    ldr x30, [sp], 16
    ret
END t_catches

FUNCTION t_passed               /* 1 */
    bl t_throws
END t_passed

FUNCTION t_throws               /* 2 */
    mov sp, x20
    br x21
END t_throws

FUNCTION t_recurs_as_a_leaf     /* 6, and 4 in the inner call, whose jump stays there */
    cbnz w0, 1f
    str x30, [sp, -16]!
    mov w0, 1
    bl t_recurs_as_a_leaf
    ldr x30, [sp], 16
    ret
1:  adr x1, 2f
    br x1
2:  ret
END t_recurs_as_a_leaf

FUNCTION t_falls_through        /* 1 */
    nop
END t_falls_through

FUNCTION t_leaf                 /* 1 */
    ret
END t_leaf
