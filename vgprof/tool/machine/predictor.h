/* The branch predictor of --branch-sim=yes, which is callgrind's. All threads share it.
 *
 * A conditional branch is predicted by a two-bit counter, chosen by the low bits of its address and
 * by the outcomes of the latest conditional branches. An indirect jump or call is predicted to go
 * where the last one with the same low bits went. Returns are never mispredicted.
 *
 * This is only its state: translated code does all the work. */
#ifndef VGPROF_TOOL_MACHINE_PREDICTOR_H
#define VGPROF_TOOL_MACHINE_PREDICTOR_H

#include "tool/calls/column.h"

enum {
    PREDICTOR_HISTORIES = 1 << 7,
    PREDICTOR_CONDITIONAL_ADDRESSES = 1 << 7,
    PREDICTOR_INDIRECT_ADDRESSES = 1 << 9,
    PREDICTOR_STEPS = 8,
};

typedef struct {
    UWord history; /* a bit for each branch, the latest lowest; set if it was taken */
    /* A counter is kept doubled. Adding 1 for a branch that is taken makes it a *step*, which is
     * the index in these two. */
    UChar counter_after[PREDICTOR_STEPS];
    UChar is_mispredicted[PREDICTOR_STEPS];
    UChar counters[PREDICTOR_CONDITIONAL_ADDRESSES][PREDICTOR_HISTORIES];
    Addr targets[PREDICTOR_INDIRECT_ADDRESSES];
} Predictor;

typedef struct {
    Column executed;
    Column mispredicted;
} BranchColumns;

/* Valid after predictor_init. */
extern Predictor predictor;
extern BranchColumns predictor_conditional;
extern BranchColumns predictor_indirect;

/* Call it before tree_init. */
void predictor_init(void);

/* The counters of the conditional branch at `address`, by history. */
UChar *predictor_counters_for(Addr address);

/* The predicted target of the indirect branch at `address`. */
Addr *predictor_target_for(Addr address);

#endif
