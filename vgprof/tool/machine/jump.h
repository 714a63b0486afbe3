/* For --collect-jumps=yes: how often each jump within a function went where, over all stacks. A
 * jump to another function is a call, which the tree has. */
#ifndef VGPROF_TOOL_MACHINE_JUMP_H
#define VGPROF_TOOL_MACHINE_JUMP_H

#include "tool/code/code.h"

/* Translated code adds to these. */
typedef struct {
    ULong taken;
    ULong executed; /* only of a conditional jump */
} JumpCounts;

void jump_init(void);

/* The counts of the direct jump from `source` to `target`. NULL if the code is in no function. */
JumpCounts *jump_counts_for(const Place *source, Addr target);

/* The jump through a pointer at `source` is about to go to `target`. */
void jump_count_indirect(Addr source, Addr target);

#endif
