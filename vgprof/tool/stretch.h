/* Runs of instructions that are counted as one. A stretch is counted whole as it begins, and
 * outlives its translation. */
#ifndef VGPROF_TOOL_STRETCH_H
#define VGPROF_TOOL_STRETCH_H

#include "tool/code.h"

typedef struct {
    UChar lengths[RECORD_STRETCH_LIMIT];
    UChar instructions;
    UChar stub_instructions;
    /* Other stretches through the same instructions may end elsewhere, so this one must name itself
     * in cpu.stretch while it runs. */
    Bool is_ambiguous;
} StretchShape;

typedef struct {
    UInt id;
    const Long *counter; /* NULL where there are no source lines to count for */
} StretchHandle;

StretchHandle stretch_intern(const Place *place, const StretchShape *shape);

/* Takes back the count of the running stretch from this instruction on, as after a fault. */
void stretch_interrupt(Addr address);

void stretch_record_all(void);
void stretch_zero_all(void);

#endif
