/* The IR of --cache-sim=yes and --branch-sim=yes.
 *
 * Most accesses and branches happen whenever their stretch runs, so they are its fixed costs and
 * need no counting of their own. The rest are counted one by one, as misses are. */
#ifndef VGPROF_TOOL_INSTRUMENT_SIMULATION_H
#define VGPROF_TOOL_INSTRUMENT_SIMULATION_H

#include "tool/calls/stretch.h"
#include "tool/instrument/ir.h"

void simulation_begin_block(const IRSB *block);

/* Sets the fixed costs of the stretch whose first mark is the statement `first`. They last until
 * the next call. */
void simulation_measure(Int first, StretchShape *shape);

/* The instruction whose mark has just been added. One that repeats itself has no fixed costs. */
void simulation_begin_instruction(const IRStmt *mark, InstructionRef instruction, Bool repeats);

/* Call it before adding the block's statement `index`, if that is an exit. */
void simulation_before_exit(Int index);

/* Call it after adding any other, so that an access which faults is not simulated. */
void simulation_after_statement(Int index);

/* Whether the caches see an access of that statement. */
Bool simulation_sees_access(Int index);

/* The block ends with a jump or call through a pointer. */
void simulation_add_indirect_branch(IRExpr *target);

/* For --collect-bus. Call it before tree_init. */
void simulation_count_atomics(void);

#endif
