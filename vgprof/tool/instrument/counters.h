/* The IR that counts instructions, and their costs in columns. */
#ifndef VGPROF_TOOL_INSTRUMENT_COUNTERS_H
#define VGPROF_TOOL_INSTRUMENT_COUNTERS_H

#include "tool/arch/arch.h"
#include "tool/calls/stretch.h"
#include "tool/instrument/ir.h"

/* The block that begins at `place` is about to run for the first time. */
void counters_begin_block(const Place *place);

/* Counts a stretch that is about to run. */
const Stretch *counters_add_stretch(const Place *place, const StretchShape *shape);

/* Adds `amount` in a column, to the instruction and to the running context. */
void counters_add_event(InstructionRef instruction, Column column, IRExpr *amount);

/* Adds 1 in the same way if `guard` is true. In a stub, that takes a call. */
void counters_add_rare_event(InstructionRef instruction, Column column, IRExpr *guard);

/* Counts a direct jump within a function. `is_taken` is NULL unless it is conditional. */
void counters_add_jump(const Place *source, Addr target, IRExpr *is_taken);

/* An instruction that repeats itself is a stretch of its own, and is counted as it goes: 1 when it
 * ends, and 1 for each element or for each 32 bytes, as --rep-cost says. */
typedef struct {
    Repetition repetition;
    const Stretch *stretch;
} CountedRepetition;

/* `may_use_bulk` needs all the registers to be up to date. */
CountedRepetition counters_begin_repetition(const Place *place, UInt length, Repetition repetition,
                                            Bool may_use_bulk);

/* One element is done, and `left` remain. */
void counters_add_element(const CountedRepetition *counted, IRExpr *left);

/* The instruction ends if `guard` is NULL or true. `is_after_element`: and has just done one. */
void counters_end_repetition(const CountedRepetition *counted, IRExpr *guard,
                             Bool is_after_element);

#endif
