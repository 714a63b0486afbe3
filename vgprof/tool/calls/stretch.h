/* Runs of instructions that are counted as one. A stretch is counted whole as it begins, and
 * outlives its translation. */
#ifndef VGPROF_TOOL_CALLS_STRETCH_H
#define VGPROF_TOOL_CALLS_STRETCH_H

#include "tool/calls/column.h"
#include "tool/code/code.h"

/* An instruction costs 1 in a column whenever its stretch runs. */
typedef struct {
    UChar instruction;
    UChar column;
} FixedCost;

typedef struct {
    const FixedCost *fixed_costs; /* in the order of their instructions */
    UShort fixed_cost_count;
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

/* An instruction of a stretch. That of the next instruction is 1 more. */
typedef UInt InstructionRef;

InstructionRef stretch_first_instruction(const Stretch *stretch);

/* The instruction that last went to a stub, and pays for what misses there. Translated code sets it
 * in a run that has columns. */
extern UWord stretch_stub_caller;

Bool stretch_is_in_stub(InstructionRef instruction);

/* Where an instruction's costs in a column are counted, other than fixed ones. NULL if its stretch
 * has no counter. */
Long *stretch_counter_for(InstructionRef instruction, Column column);

/* Adds 1 in a column, to the instruction and to the running context. */
void stretch_charge(InstructionRef instruction, Column column);

/* Takes back the running stretch's count from the instruction at `address` on, after a fault there.
 * It calls `prepare` for the stretch whose counter is about to change. */
void stretch_interrupt(Addr address, void (*prepare)(Stretch *stretch));

/* Adds a count to the raw record. */
void stretch_record(const Stretch *stretch, UInt function, Long count);

/* Visits ranges that together hold all the stretches of a function that have counters. */
void stretch_visit_code(UInt function, void (*visit)(Addr start, SizeT size));

#endif
