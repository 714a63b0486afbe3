/* Follows machine code along all its branches, nearest first, knowing of each register and stack
 * slot only what kind of value it holds.
 *
 *     while (walk_advance(walk))
 *         consider(walk_execute(walk));
 */
#ifndef VGPROF_TYPES_WALK_H
#define VGPROF_TYPES_WALK_H

#include "types/machine.h"

typedef enum {
    STEP_OTHER,
    STEP_CALL, /* the machine still has the arguments, until machine_return_from_call */
    STEP_TAIL_CALL,
    STEP_RETURN,
} StepKind;

/* What an instruction computes from what, whatever the values are. Masks have a bit for each
 * register. A call reads nothing, and writes all that the callee may change. */
typedef struct {
    uint64_t reads;
    uint64_t addresses; /* the registers that say where in memory it reads or writes */
    uint64_t writes;
    bool is_choice; /* it writes one of the values that it reads, as it is */
    bool reads_memory;
    bool writes_memory;
    Held memory;      /* the address of either */
    uint64_t next[2]; /* the instructions of this function that may follow it, or 0 */
} Effect;

/* A store, or the load of a word that is in no known slot. */
typedef struct {
    Held place;
    Held stored;
    Held *loaded; /* NULL for a store; the caller may fill it in */
} Transfer;

typedef struct {
    StepKind kind;
    uint64_t address;
    Transfer transfers[2];
    unsigned transfer_count;
    ImagePointer callee; /* past any stub; as much of it as is known */
} Step;

typedef struct Walk Walk;

/* A walk that ends after `budget` instructions, if not before. */
Walk *walk_new(Code *code, const Machine *start, unsigned budget);
void walk_free(Walk *walk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Walk, walk_free)

/* Chooses the next instruction. Returns the state before it, which the caller may add to and which
 * walk_execute then changes; NULL at the end. */
Machine *walk_advance(Walk *walk);

/* The same for a caller that chooses the next instruction itself. No budget applies. */
Machine *walk_go_to(Walk *walk, uint64_t address);

Step walk_execute(Walk *walk);

/* Of the instruction that walk_execute has just executed. */
const Effect *walk_effect(const Walk *walk);

/* Goes no further along the current path. */
void walk_abandon(Walk *walk);

#endif
