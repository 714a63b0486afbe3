/* Costs that are known by construction, for the programs that the tests profile. */
#ifndef PROBE_H
#define PROBE_H

#include <stdlib.h>
#include <string.h>

/* A function that the compiler keeps whole, under its own name. */
#ifdef __clang__
#define FRAME __attribute__((noinline))
#else
#define FRAME __attribute__((noipa))
#endif

#define INLINED static inline __attribute__((always_inline))

/* Defines a function of C linkage, which is declared elsewhere, as these instructions alone. */
#define ASSEMBLY(name, code)                                                                       \
    __asm__(".pushsection .text; .p2align 2; .type " #name ", %function; " #name ":" code          \
            "; .size " #name ", . - " #name "; .popsection")

/* Runs exactly 20,000 * units + 1 instructions. */
#ifdef __aarch64__
#define WORK(units)                                                                                \
    __asm__ volatile("mov w9, %0; movk w9, %1, lsl 16; nop\n"                                      \
                     "9: subs w9, w9, 1\n"                                                         \
                     "b.ne 9b"                                                                     \
                     :                                                                             \
                     : "i"(((units)*10000 - 1) & 0xFFFF), "i"(((units)*10000 - 1) >> 16)           \
                     : "x9", "cc", "memory")
#else
#define WORK(units)                                                                                \
    __asm__ volatile("mov %0, %%ecx\n"                                                             \
                     "9: sub $1, %%ecx\n"                                                          \
                     "jnz 9b"                                                                      \
                     :                                                                             \
                     : "i"((units)*10000)                                                          \
                     : "rcx", "cc", "memory")
#endif

/* Keeps the compiler from removing what computes `value`. */
#define KEEP(value) __asm__ volatile("" : : "r"(value) : "memory")

/* Allocates a block that is never freed. */
#define LEAK(bytes) KEEP(malloc(bytes))

/* Makes a call that does not become a tail call. */
#define CALL(call)                                                                                 \
    do {                                                                                           \
        call;                                                                                      \
        __asm__ volatile("" : : : "memory");                                                       \
    } while (0)

/* Ends the program with a status that no test expects, unless `condition` holds. */
#define REQUIRE(condition) ((condition) ? (void)0 : _Exit(99))

/* Whether `word` is among the program's arguments. */
static inline int asked(char **argv, const char *word)
{
    while (*++argv)
        if (strcmp(*argv, word) == 0)
            return 1;
    return 0;
}

#endif
