/* The local variable that lies at a place in a function's frame. */
#ifndef VGPROF_TYPES_LOCALS_H
#define VGPROF_TYPES_LOCALS_H

#include "types/variables.h"

/* A frame that is at an instruction. */
typedef struct {
    Code *code;
    uint64_t address;
    uint64_t size; /* from the stack pointer at the function's entry to that at the instruction */
} FramePosition;

typedef struct {
    Die *variable;   /* NULL if none is known to be there */
    uint64_t offset; /* within it */
} Local;

/* The place is `depth` bytes below the stack pointer at the function's entry. Of the variables of
 * inlined calls that share it, the outermost wins. */
Local locals_find(Variables *variables, const FramePosition *frame, uint64_t depth);

/* The variable whose value is in a register, by its number in DWARF. */
Local locals_find_in_register(Variables *variables, const FramePosition *frame, unsigned number);

/* The register of its caller that the frame has saved at that place, or REGISTER_NONE. */
int locals_find_saved_register(const FramePosition *frame, uint64_t depth);

/* Whether the register is known to have the value that it had in the frame's caller. */
bool locals_is_callers_register(const FramePosition *frame, unsigned number);

#endif
