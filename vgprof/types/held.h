/* What is known of a word without running the program, and the arithmetic on that. */
#ifndef VGPROF_TYPES_HELD_H
#define VGPROF_TYPES_HELD_H

#include "symbols/die.h"

typedef enum {
    HELD_UNKNOWN,
    HELD_NUMBER,
    HELD_BLOCK, /* a pointer into the block that is being followed */
    HELD_STACK, /* an address relative to the stack pointer before the function was called */
    HELD_TYPED, /* a pointer into some object of `type` */
} HeldKind;

/* If it is unknown or indexed, its value is `offset` plus `stride` times something unknown. So
 * 16 + 8n, the size of a header and its payload, differs from 16n, the size of an array. */
typedef struct {
    HeldKind kind;
    bool is_indexed; /* something unknown has been added to it */
    bool is_product; /* the unknown part is the product of two others */
    uint16_t source; /* equal, and not 0, where the unknown parts are equal */
    uint64_t offset; /* or the number */
    int64_t stride;  /* 0 stands for 1 */
    Die *type;
    uint64_t object; /* if it is typed: equal, and not 0, where the objects are the same */
} Held;

static inline Held held_number(uint64_t number)
{
    return (Held){HELD_NUMBER, .offset = number};
}

static inline bool held_is_pointer(Held value)
{
    return value.kind > HELD_NUMBER;
}

static inline bool held_is_constant(Held value)
{
    return value.kind == HELD_NUMBER && !value.is_indexed;
}

/* What divides the unknown part of `value`; 0 if it has none. */
uint64_t held_stride(Held value);

/* Whether the two are known to be the same value. */
bool held_equals(Held one, Held other);

Held held_add(Held left, Held right);
Held held_multiply(Held left, Held right);

uint64_t common_divisor(uint64_t left, uint64_t right);

#endif
