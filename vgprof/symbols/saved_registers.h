/* Where a function keeps its caller's registers, from the object's unwind tables. */
#ifndef VGPROF_SYMBOLS_SAVED_REGISTERS_H
#define VGPROF_SYMBOLS_SAVED_REGISTERS_H

#include "symbols/image.h"

enum { SAVED_REGISTER_LIMIT = 32 };

/* A mask has a bit for each register, by its number in DWARF. */
typedef struct {
    uint32_t untouched; /* these still have the caller's values */
    uint32_t in_slots;
    int32_t slots[SAVED_REGISTER_LIMIT]; /* from the stack pointer before the call */
} SavedRegisters;

/* As the instruction at `address` finds them. Both masks are 0 if the tables do not say. */
SavedRegisters saved_registers_at(const Image *image, uint64_t address);

#endif
