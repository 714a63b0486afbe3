/* Runs of instructions that are counted as one. A stretch is counted whole as it begins, and
 * outlives its translation. */
#ifndef VGPROF_TOOL_STRETCH_H
#define VGPROF_TOOL_STRETCH_H

#include "tool/code.h"

typedef struct {
    UChar lengths[RECORD_STRETCH_LIMIT];
    UChar instructions;
    UChar stub_instructions;
} StretchShape;

typedef struct {
    UInt id;
    const Long *counter; /* NULL where there are no source lines to count for */
} StretchHandle;

StretchHandle stretch_intern(const Place *place, const StretchShape *shape);

/* Takes back a stretch's count from the instruction at `address` on, as after a fault. */
void stretch_interrupt(UInt id, Addr address);

void stretch_record_all(void);
void stretch_zero_all(void);

#endif
