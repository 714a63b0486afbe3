/* What each load, store, call and return does with the block, along the branches that ran. */
#ifndef VGPROF_TYPES_STEPS_H
#define VGPROF_TYPES_STEPS_H

#include "types/pursuit.h"
#include "types/walk.h"

/* `address` is that of the instruction. */
void steps_note_store(Pursuit *pursuit, uint64_t address, Held place, Held value);

/* Executes the instruction that `walk` is at. */
Step steps_take(Pursuit *pursuit, Walk *walk);

/* Goes on from `start` for at most `budget` instructions, within its function. */
void steps_follow(Pursuit *pursuit, const Machine *start, unsigned budget);

#endif
