/* Runs of instructions that are counted as one. A stretch is counted whole as it begins, and
 * outlives its translation. */
#ifndef VGPROF_TOOL_CALLS_STRETCH_H
#define VGPROF_TOOL_CALLS_STRETCH_H

#include "tool/code/code.h"

typedef struct {
    UChar instructions;
    UChar stub_instructions; /* as in RecordStretch */
    UChar lengths[RECORD_STRETCH_LIMIT];
} StretchShape;

typedef struct {
    Long *counter; /* NULL where there are no source lines to count for */
    UInt function; /* 0 if it has no counter */
    UInt owner;    /* see region_lines.h */
} Stretch;

/* The stretch that began last, as stretch_id gives it, or 0. Translated code sets it for the sake
 * of faults, and nothing else reads it. */
extern UWord stretch_running;

void stretch_init(void);

Stretch *stretch_intern(const Place *place, const StretchShape *shape);
UInt stretch_id(const Stretch *stretch);

/* Takes back the running stretch's count from the instruction at `address` on, after a fault there.
 * It calls `prepare` for the stretch whose counter is about to change. */
void stretch_interrupt(Addr address, void (*prepare)(Stretch *stretch));

/* Adds a count to the raw record. */
void stretch_record(const Stretch *stretch, UInt function, Long count);

/* Visits ranges that together hold all the stretches of a function that have counters. */
void stretch_visit_code(UInt function, void (*visit)(Addr start, SizeT size));

#endif
