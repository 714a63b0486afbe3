/* t_first ends with a call, which so returns into t_second. The loader starts in this way. */
#include "function.inc"

#ifdef __x86_64__
#define SAVE push %rax
#define CALL call
#define RESTORE pop %rcx
#define RESULT xor %eax, %eax
#else
#define SAVE str x30, [sp, -16]!
#define CALL bl
#define RESTORE ldr x30, [sp], 16
#define RESULT mov w0, 0
#endif

FUNCTION t_leaf
    ret
END t_leaf

FUNCTION t_first
    SAVE
    CALL t_leaf /* the last call */
END t_first

FUNCTION t_second
    RESTORE
    ret
END t_second

FUNCTION main
    SAVE
    .rept 100
    CALL t_first
    .endr
    RESULT
    RESTORE
    ret
END main
