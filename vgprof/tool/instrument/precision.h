/* For VEX's back end: makes a fault find the registers as its instruction found them.
 *
 * VEX's own settings do not. By default it drops writes that a fault could see, and which ones
 * depends on where its blocks end, which is elsewhere than under other tools. If told to keep them,
 * it shows the fault some that the instruction makes before its access, such as the flags of a
 * shift in memory. So VEX is told to keep every write, and these passes over flat IR do the
 * rest. The fast generator does both itself. */
#ifndef VGPROF_TOOL_INSTRUMENT_PRECISION_H
#define VGPROF_TOOL_INSTRUMENT_PRECISION_H

#include "tool/instrument/ir.h"

/* Moves each write of a register past its instruction's accesses, unless something reads it first.
 * The stack pointer stays, since the core grows the stack by it. */
void precision_postpone_writes(IRSB *block);

/* Call it after adding each statement. VEX would put a load off until its result is needed, or drop
 * it, and its fault with it; but not if the result has two uses. */
void precision_pin_load(const IRStmt *statement);

/* Whether any of so many instructions, from the mark `first` on, may fault. */
Bool precision_may_fault(const IRSB *block, Int first, UInt instructions);

/* Drops the writes of operands on which the flags do not depend. */
void precision_drop_ignored_flags(IRSB *block);

/* Drops each write of a whole word that is replaced before any read, call, exit or possible fault.
 */
void precision_drop_dead_writes(IRSB *block);

#endif
