/* Follows amd64 code along all its branches, nearest first, knowing of each register and stack slot
 * only what kind of value it holds. All that is particular to the processor is here.
 *
 *     while (walk_advance(walk))
 *         consider(walk_execute(walk));
 */
#ifndef VGPROF_TYPES_WALK_H
#define VGPROF_TYPES_WALK_H

#include "symbols/code.h"

typedef enum {
    HELD_UNKNOWN,
    HELD_NUMBER,
    HELD_BLOCK, /* a pointer into the block that is being followed */
    HELD_STACK, /* an address relative to the stack pointer before the function was called */
    HELD_TYPED, /* a pointer into some object of `type` */
} HeldKind;

typedef struct {
    HeldKind kind;
    bool is_indexed; /* something unknown has been added to it */
    uint64_t offset; /* or the number */
    Die *type;
} Held;

/* Registers have DWARF's numbers. Of a vector register only the low half is kept. */
enum {
    REGISTER_RESULT = 0,
    REGISTER_SECOND_ARGUMENT = 4,
    REGISTER_FIRST_ARGUMENT = 5,
    REGISTER_FRAME = 6,
    REGISTER_STACK = 7,
    REGISTER_FIRST_VECTOR = 17,
    REGISTER_COUNT = 33,
    ARGUMENT_LIMIT = 6,
    MACHINE_SLOT_LIMIT = 24,
};

typedef struct {
    uint64_t offset; /* as in HELD_STACK */
    Held value;
} Slot;

typedef struct {
    uint64_t address; /* of the next instruction */
    Held registers[REGISTER_COUNT];
    Slot slots[MACHINE_SLOT_LIMIT];
    unsigned slot_count;
} Machine;

/* At a function's first instruction, with those arguments of `caller`, if given, that point into
 * the block or to a slot that does. */
Machine machine_at_entry(uint64_t address, const Machine *caller);

/* The register of each integer or pointer argument, up to ARGUMENT_LIMIT. */
unsigned machine_argument_register(unsigned index);

/* Whether a register or slot points into the block. */
bool machine_holds_block(const Machine *machine);

/* Only the stack is known, and kept. */
Held machine_load(const Machine *machine, Held place);
void machine_store(Machine *machine, Held place, Held value);

/* Forgets the registers that a call may change. */
void machine_return_from_call(Machine *machine);

typedef enum {
    STEP_OTHER,
    STEP_LOAD,  /* of a word from `place`, which is no known slot: the caller may fill in `value` */
    STEP_STORE, /* of `value` to `place` */
    STEP_CALL,  /* the machine still has the arguments, until machine_return_from_call */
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

typedef struct {
    StepKind kind;
    uint64_t address;
    Held place;
    Held *value;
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
Step walk_execute(Walk *walk);

/* Of the instruction that walk_execute has just executed. */
const Effect *walk_effect(const Walk *walk);

/* Goes no further along the current path. */
void walk_abandon(Walk *walk);

#endif
