/* All that the walker must know of an instruction set: its calling convention, and its instructions
 * in terms that fit every processor. */
#ifndef VGPROF_TYPES_ARCH_ARCH_H
#define VGPROF_TYPES_ARCH_ARCH_H

#include <stdbool.h>

#include "symbols/bytes.h"

/* Registers below 32 have DWARF's numbers. Of a vector register only the lowest word is followed.
 * A mask has a bit for each register. */
enum {
    REGISTER_NONE = -1,
    REGISTER_RESULT = 0,
    REGISTER_COUNT = 64,
    ARGUMENT_LIMIT = 6,
    WORD_SIZE = sizeof(uint64_t),
};

typedef enum {
    OPERAND_ABSENT,
    OPERAND_UNKNOWN,
    OPERAND_VALUE,  /* number + base + index * scale */
    OPERAND_MEMORY, /* what lies at that address */
} OperandKind;

typedef struct {
    OperandKind kind;
    unsigned size; /* in bytes */
    int base;
    int index;
    int64_t scale;
    uint64_t number;
} Operand;

/* target = term + factors[0] * factors[1], where the term or both factors may be absent. The target
 * is a register or memory. */
typedef struct {
    Operand target;
    Operand term;
    Operand factors[2];
} Assignment;

typedef enum {
    CONTROL_NEXT,
    CONTROL_BRANCH,
    CONTROL_BRANCH_IF_ZERO,
    CONTROL_BRANCH_UNLESS_ZERO,
    CONTROL_JUMP,
    CONTROL_CALL,
    CONTROL_RETURN,
    CONTROL_TRAP,
} Control;

typedef struct {
    uint64_t end;
    Control control;
    Operand destination;
    /* What later branches, or this one, compare with zero. Unknown if the instruction sets the
     * flags in another way, and absent if it leaves them. */
    Operand tested;
    /* They happen at once. A register in `writes` that none of them sets becomes unknown. */
    Assignment assignments[3];
    unsigned assignment_count;

    uint64_t reads; /* as values, and not to address `memory` */
    uint64_t writes;
    Operand memory;
    bool reads_memory;
    bool writes_memory;
    bool is_choice; /* it writes one of the values that it reads, as it is */
} Instruction;

typedef struct {
    unsigned register_count;
    unsigned stack_pointer;
    unsigned frame_pointer;
    unsigned arguments[ARGUMENT_LIMIT]; /* the first that are integers or pointers */
    uint64_t preserved;                 /* by a call */
    unsigned pushed_by_call;            /* in bytes */

    /* Fills in a zeroed `instruction` from the start of `code`. False if there is none. */
    bool (*decode)(Bytes code, uint64_t address, Instruction *instruction);

    /* An instruction that `decode` has accepted, as assembly. Free with g_free. */
    char *(*spell)(Bytes code, uint64_t address);

    /* If `code` is an entry of the procedure linkage table, the address of the pointer that it
     * jumps through. Otherwise 0. */
    uint64_t (*find_stub_slot)(Bytes code, uint64_t address);
} Architecture;

/* That of an ELF file's e_machine. An unknown one has no decoder. */
const Architecture *architecture_of(unsigned machine);

/* ---- For the decoders ---- */

static inline Operand operand_register(int number, unsigned size)
{
    return (Operand){number == REGISTER_NONE ? OPERAND_UNKNOWN : OPERAND_VALUE,
                     size,
                     number,
                     REGISTER_NONE,
                     0,
                     0};
}

static inline Operand operand_number(uint64_t number)
{
    return (Operand){OPERAND_VALUE, WORD_SIZE, REGISTER_NONE, REGISTER_NONE, 0, number};
}

static inline bool operand_is_fixed(Operand operand)
{
    return operand.kind >= OPERAND_VALUE && operand.base == REGISTER_NONE &&
           operand.index == REGISTER_NONE;
}

static inline uint64_t register_mask(int number)
{
    return number == REGISTER_NONE ? 0 : UINT64_C(1) << number;
}

static inline uint64_t operand_mask(Operand operand)
{
    return operand.kind >= OPERAND_VALUE
               ? register_mask(operand.base) | register_mask(operand.index)
               : 0;
}

static inline void instruction_assign(Instruction *instruction, Assignment assignment)
{
    if (assignment.target.kind >= OPERAND_VALUE)
        instruction->assignments[instruction->assignment_count++] = assignment;
}

#endif
