/* The calls that led to an allocator, as the symbolizer shows them to this module. */
#ifndef VGPROF_TYPES_STACK_H
#define VGPROF_TYPES_STACK_H

#include "types/executions.h"

/* A real frame, at the call or jump that it is making. */
typedef struct {
    uint64_t key;           /* equal for frames that are equal in all of the following */
    SymbolsObject *object;  /* NULL if it has none, or that cannot be read */
    Executions *executions; /* of that object */
    const char *symbol;     /* "" if it has none */
    uint64_t entry;
    RecordSite site; /* its address is 0 if unknown */
} TypesFrame;

typedef struct {
    const char *allocator; /* its symbol */
    /* Gives the frames in turn, from the allocator's caller outward. False after the last. */
    bool (*next)(void *cursor, TypesFrame *frame);
    void *cursor;
} TypesStack;

enum { TRAIL_LIMIT = 32 };

/* As much of a stack as has been looked at. */
typedef struct {
    const TypesStack *stack;
    TypesFrame frames[TRAIL_LIMIT];
    unsigned read_count;
    unsigned used_count; /* the last one used may be the absence of a frame, with a key of 0 */
} Trail;

/* The frame at `depth`, or NULL. */
static inline const TypesFrame *trail_frame(Trail *trail, unsigned depth)
{
    if (depth >= TRAIL_LIMIT)
        return NULL;
    for (; trail->read_count <= depth; trail->read_count++)
        if (!trail->stack->next(trail->stack->cursor, &trail->frames[trail->read_count]))
            trail->frames[trail->read_count] = (TypesFrame){0};
    trail->used_count = MAX(trail->used_count, depth + 1);
    return trail->frames[depth].key ? &trail->frames[depth] : NULL;
}

#endif
