/* Goes outward through the frames of a stack, inlined ones included. */
#ifndef VGPROF_TYPES_FRAMES_H
#define VGPROF_TYPES_FRAMES_H

#include "symbols/code.h"
#include "types/names.h"
#include "types/stack.h"

/* It starts as {.trail = trail}, before the first frame. */
typedef struct {
    Trail *trail;
    char *name; /* demangled */
    Member member;
    Die *function;  /* or NULL */
    bool is_folded; /* other functions share its code, so its name may be another's */

    unsigned depth; /* private, as are the rest */
    bool is_within; /* the real frame at `depth` */
    const SymbolsInline *inlined;
} Frames;

/* False after the last. */
bool frames_next(Frames *frames);

void frames_clear(Frames *frames);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Frames, frames_clear)

#endif
