/* Costs that are known by construction, for the programs that the tests profile. */
#ifndef PROBE_H
#define PROBE_H

#include <stdlib.h>

/* A function that the compiler keeps whole, under its own name. */
#ifdef __clang__
#define FRAME __attribute__((noinline))
#else
#define FRAME __attribute__((noipa))
#endif

#define INLINED static inline __attribute__((always_inline))

/* Runs exactly 20,000 * units + 1 instructions. */
#define WORK(units)                                                                                \
    __asm__ volatile("mov %0, %%ecx\n"                                                             \
                     "9: sub $1, %%ecx\n"                                                          \
                     "jnz 9b"                                                                      \
                     :                                                                             \
                     : "i"((units)*10000)                                                          \
                     : "rcx", "cc", "memory")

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

#endif
