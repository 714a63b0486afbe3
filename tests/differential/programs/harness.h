/* What the harness shares with the generated cases. outcome.py reads the structs that are written.
 */
#pragma once

#define PAGE 4096
#define DATA_SIZE (8 * PAGE)
#define STACK_SIZE (2 * PAGE)
#define X87_DEPTH 4 /* values on the x87 stack between any two snippets */
#define ANONYMOUS_CODE 0x1c0000000

#define MACHINE_FLAGS 128
#define MACHINE_MXCSR 136
#define MACHINE_X87 144
#define MACHINE_VECTORS 176

#define CASE_HAS_FAULTS 1
#define CASE_HAS_TIMER 2

#ifdef __ASSEMBLER__
/* clang-format off */

/* Calls function(first, second, number) of the harness, and keeps every register and flag. */
.macro serve function, first, second, number
    mov [rip + case_stack], rsp
    mov rsp, [rip + harness_stack]
    push rax; push rdi; push rsi; push rdx
    lea rax, [rip + \function]
    lea rdi, [rip + \first]
    lea rsi, [rip + \second]
    mov edx, \number
    call call_preserving
    pop rdx; pop rsi; pop rdi; pop rax
    mov rsp, [rip + case_stack]
.endm

.macro begin_case
    mov [rip + harness_stack], rsp
    mov rsp, [rip + machine + 4 * 8]
.endm

.macro end_case
    mov [rip + machine + 4 * 8], rsp
    mov rsp, [rip + harness_stack]
    ret
.endm

.macro wipe pointer, size
    .set wiped, 0
    .rept \size / 8
        mov qword ptr [\pointer + wiped], 0
        .set wiped, wiped + 8
    .endr
.endm

/* A row of `spots`. */
.macro spot start, end, resume, released, steady, scrambled
    .pushsection .rodata.spots, "a"
    .long \start - generated_text, \end - generated_text, \resume - generated_text
    .long \released, \steady, \scrambled
    .popsection
.endm

/* clang-format on */
#else

#include <stdint.h>

typedef struct {
    uint64_t registers[16]; /* in the order of their encodings */
    uint64_t flags;
    uint64_t mxcsr;
    uint64_t x87[X87_DEPTH];
    uint64_t vectors[16][4];
} Machine;

/* Code is named by its offset from `generated_text`, and sets of registers are bit masks. */
typedef struct {
    uint32_t code;
    uint32_t seed;
    uint32_t traits;
    uint32_t pointers; /* registers that begin as addresses in the middle of `data` */
    uint32_t indexes;  /* registers that begin as small multiples of 32 */
} Case;

/* Code in which a signal is expected, and what the handler does to the context there. */
typedef struct {
    uint32_t start, end;
    uint32_t resume;    /* where to go on, or 0 for where the signal came */
    uint32_t released;  /* registers to set to 1 */
    uint32_t steady;    /* registers that are the same throughout; bit 16 is the flags */
    uint32_t scrambled; /* registers to change */
} Spot;

typedef struct {
    uint64_t number, address, rip, flags;
    uint64_t registers[16];
} Signal;

typedef struct {
    uint64_t offset, value;
} Change;

/* One run of a case. Its signals follow it in the output, and then its changes to memory. */
typedef struct {
    uint64_t case_number, round, signals, changes, is_abandoned;
    Machine machine;
} Outcome;

#endif
