/* What is known of the registers and the stack before one instruction. */
#ifndef VGPROF_TYPES_MACHINE_H
#define VGPROF_TYPES_MACHINE_H

#include "symbols/code.h"
#include "types/arch/arch.h"
#include "types/held.h"

enum { MACHINE_SLOT_LIMIT = 24 };

typedef struct {
    uint64_t offset; /* as in HELD_STACK */
    Held value;
} Slot;

typedef struct {
    const Architecture *architecture;
    uint64_t address; /* of the next instruction */
    Held registers[REGISTER_COUNT];
    Slot slots[MACHINE_SLOT_LIMIT];
    unsigned slot_count;
    uint16_t source_count; /* see Held.source */

    /* The latest pointer into the block that was stored in a field or a global, and that place. */
    Held kept;
    Held kept_at;
} Machine;

/* At the first instruction of a function of `code`, with those arguments of `caller`, if given,
 * that point into the block or to a slot that does. */
Machine machine_at_entry(const Code *code, uint64_t address, const Machine *caller);

/* The register of an integer or pointer argument, from 0 to ARGUMENT_LIMIT - 1. */
static inline Held *machine_argument(Machine *machine, unsigned index)
{
    return &machine->registers[machine->architecture->arguments[index]];
}

/* Whether a register or slot points into the block. */
bool machine_holds_block(const Machine *machine);

/* Only the stack is known, and kept. */
Held machine_load(const Machine *machine, Held place);
void machine_store(Machine *machine, Held place, uint64_t size, Held value);

/* Forgets the registers that a call may change. */
void machine_return_from_call(Machine *machine);

/* Forgets all but the layout of the frame, for going on at an instruction that is far away. */
void machine_forget(Machine *machine);

#endif
