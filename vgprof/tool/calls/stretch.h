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
    UInt id;
    UInt function; /* 0 if it has no counters, since it has no lines or instructions to show */
    UInt counter;  /* of its runs: see counter.h */
} Stretch;

/* The id of the last stretch to begin that may fault, or 0. Translated code sets it for the sake of
 * faults, and nothing else reads it. */
extern UWord stretch_running;

/* Call it before any context is made. */
void stretch_init(void);

const Stretch *stretch_intern(const Place *place, const StretchShape *shape);

/* Takes back the running stretch's count from the instruction at `address` on, after a fault there.
 */
void stretch_interrupt(Addr address);

/* Adds `runs`, 1 or -1, to the count of a stretch from the instruction at `address` on. */
void stretch_recount(UInt id, Addr address, Int runs);

/* ---- Costs that are not fixed ---- */

/* An instruction of a stretch. That of the next instruction is 1 more. */
typedef UInt InstructionRef;

static inline InstructionRef stretch_first_instruction(const Stretch *stretch)
{
    return stretch->id * RECORD_STRETCH_LIMIT;
}

const Stretch *stretch_with(InstructionRef instruction);

/* The instruction that last went to a stub, and pays for what misses there. Translated code sets it
 * in a run that has columns. */
extern UWord stretch_stub_caller;

Bool stretch_is_in_stub(InstructionRef instruction);

/* The counter of an instruction's costs in a column. Its stretch must have counters. */
UInt stretch_counter_for(InstructionRef instruction, Column column);

/* Adds 1 in a column, to the instruction and to the running context. */
void stretch_charge(InstructionRef instruction, Column column);

#endif
