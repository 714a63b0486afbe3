/* The routines that count a load or store of translated code: access.c's `count`, for one size.
 *
 * The address is at ACCESS_ADDRESS_OFFSET in the program's registers. They are called between any
 * two statements, where only %rax, %rcx, %rdx, %r11 and the flags are free. */
#include "tool/heap/access.h"
#include "tool/instrument/access_ir.h"
#include "tool/calls/cpu.h"
#include "tool/heap/shadow.h"

#define SPAN_MASK ((1 << SHADOW_SPAN_BITS) - 1)

/* Puts the span of the address in %rax into %rdx. */
.macro find_span
    mov     %rax, %rdx
    shl     $64 - SHADOW_ADDRESS_BITS, %rdx
    shr     $64 - SHADOW_ADDRESS_BITS + SHADOW_SPAN_BITS, %rdx
    mov     shadow_spans, %rcx
    mov     (%rcx,%rdx,8), %rdx
.endm

/* Adds the marks in %r11 to the word for the address in %rax. */
.macro mark
    and     $SPAN_MASK, %eax
    shr     $6, %eax
    or      %r11, SHADOW_TOUCHED(%rdx,%rax,8)
.endm

.macro routine counter, size
    .p2align 6
    .pushsection .rodata
    .long   1f
    .popsection
1:  mov     ACCESS_ADDRESS_OFFSET(%rbp), %rax
    find_span
    test    %rdx, %rdx
    jz      4f
    mov     %eax, %ecx
    and     $SPAN_MASK, %ecx
    shr     $SHADOW_GRANULE_BITS, %ecx
    mov     SHADOW_GRANULES(%rdx,%rcx,4), %r11d
    test    %r11d, %r11d
    jle     5f
2:  shl     $USE_SIZE_BITS, %r11
    add     access_uses, %r11
    mov     USE_END(%r11), %rcx
    sub     %rax, %rcx
    jbe     4f
    cmp     $\size, %rcx
    cmova   size_\size, %ecx
    cmpb    $0, cpu + CPU_MASK
    je      3f
    add     %rcx, \counter(%r11)
3:  mov     low_bits(,%rcx,4), %r11d
    mov     %eax, %ecx
    and     $63, %ecx
    cmp     $64 - \size, %ecx
    ja      mark_two_words
    shl     %cl, %r11
    mark
4:  ret
5:  js      7f
6:  shr     $SHADOW_PAGE_BITS - SHADOW_GRANULE_BITS, %ecx
    mov     SHADOW_PAGES(%rdx,%rcx,4), %r11d
    test    %r11d, %r11d
    jnz     2b
    ret
7:  push    %rax
    and     $(1 << SHADOW_GRANULE_BITS) - 1, %eax
    lea     -SHADOW_SHARED(%r11,%rax), %eax
    mov     shadow_byte_owners, %r11
    mov     (%r11,%rax,4), %r11d
    pop     %rax
    test    %r11d, %r11d
    jnz     2b
    jmp     6b
.endm

    .section .rodata
    .p2align 2
low_bits:
    .set length, 0
.rept ACCESS_GREATEST_SIZE + 1
    .long   (1 << length) - 1
    .set length, length + 1
.endr
.irp size, 1, 2, 4, 8, 16, 32
size_\size:
    .long   \size
.endr

    .globl access_paths
access_paths:

    .text
.irp size, 1, 2, 4, 8, 16, 32
    routine USE_READ, \size
    routine USE_WRITTEN, \size
.endr

/* The marks in %r11 begin at bit %cl of one word. */
mark_two_words:
    push    %rax
    push    %r11
    shl     %cl, %r11
    mark
    pop     %r11
    pop     %rax
    neg     %ecx
    shr     %cl, %r11
    jz      1f
    add     $64, %rax
    find_span
    mark
1:  ret

    .section .note.GNU-stack, "", @progbits
