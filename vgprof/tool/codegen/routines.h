/* The pieces of host code that all blocks share. They are generated too, since they depend on which
 * words are pinned.
 *
 * Generated code runs on a stack of its own, where each of the program's calls is a real call and
 * each return a real return, so that the processor predicts them. That is only a guess at where a
 * return goes: the code after the call checks the program's own return address. Every way back to
 * the core drops the whole stack, and every call is progress in the thread's turn, which bounds it.
 *
 * Only the scratch registers carry anything into a routine, and it may change them. */
#ifndef VGPROF_TOOL_CODEGEN_ROUTINES_H
#define VGPROF_TOOL_CODEGEN_ROUTINES_H

#include "tool/codegen/state.h"

/* What the routines need from the core, and from the linker. */
typedef struct {
    const void *direct_jump;
    const void *indirect_jump;
    const void *assisted_jump;
    /* Each returns host code, or NULL if only the core can go on at the address. */
    const UChar *(*find)(Addr address);
    const UChar *(*resolve)(void *exit);
} RoutineTargets;

typedef struct {
    const UChar *enter;        /* from the core, to the host code in %rax */
    const UChar *leave;        /* to the program's address in %rax, by way of the core */
    const UChar *assist;       /* to the core, with its code in %edx; the counter is set */
    const UChar *end_turn;     /* the same, for a turn that ends before the address in %rax */
    const UChar *go_to;        /* to the address in %rax, unless the turn is over */
    const UChar *go_to_missed; /* the same, when the table of targets does not have it */
    const UChar *link;         /* takes the exit in %rax, whose first word is its target */
    const UChar *flags;        /* is called for OP_FLAGS, into %rax; it changes %rcx too */
} Routines;

extern Routines routines;
extern ULong routines_result;

/* Emits them at the cursor. They take less than ROUTINES_SIZE bytes. */
enum { ROUTINES_SIZE = 8192 };
void routines_init(const RoutineTargets *to);

/* A call of C. The first stores the pinned registers, and those scratch ones whose bits are set.
 * The last calls the function and loads registers again. Its result is left in routines_result. */
void routines_emit_save(UInt scratch);
Operand routines_saved(Int reg);
void routines_emit_invoke(const void *function, UInt scratch);

/* A whole such call, which passes the address of the program's registers. */
void routines_emit_call_with_registers(const void *function);

/* Returns the branch that is taken when the thread's turn is over. The core counts a turn in
 * blocks, which would take a store in each. So generated code compares the progress with a limit
 * instead. The way in takes blocks from the core's count for that, but no more than the stack has
 * room for. Each way out gives back what is left of them. */
UChar *routines_emit_turn_check(void);

/* A fault is a way out too. Call this once the words are in their homes; otherwise the blocks count
 * as spent. */
void routines_give_back_blocks(Registers *registers);

/* Looks for the address in %rax in the table of targets. If the zero flag is then set, the returned
 * operand has its host code. It changes %rcx. */
Operand routines_emit_target_lookup(void);

void routines_remember_target(Addr address, const UChar *code);
void routines_forget_target(Addr address);

#endif
