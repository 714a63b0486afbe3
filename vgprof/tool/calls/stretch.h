/* Runs of instructions that are counted as one. A stretch is counted whole as it begins, and
 * outlives its translation. */
#ifndef VGPROF_TOOL_STRETCH_H
#define VGPROF_TOOL_STRETCH_H

#include "tool/code/code.h"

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

/* Takes back a stretch's count from the instruction at `address` on, as after a fault. It calls
 * `prepare` for the stretch whose counter is about to change. */
void stretch_interrupt(UInt id, Addr address, void (*prepare)(UInt id));

/* For share.h. Stretches are numbered from 1. */
enum { STRETCH_COUNT_LIMIT = 1 << 24 };
UInt stretch_count(void);
UInt stretch_function(UInt id); /* 0 if it has no counter */
Long *stretch_counter(UInt id);
void stretch_record(UInt id, UInt function, Long count);

/* Visits ranges that together hold all the stretches of a function that have counters. */
void stretch_visit_code(UInt function, void (*visit)(Addr start, SizeT size));

void stretch_record_all(void);
void stretch_zero_all(void);

#endif
