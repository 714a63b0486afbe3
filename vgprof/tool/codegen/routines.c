#include "tool/codegen/routines.h"

#include <pub_tool_libcbase.h>

#include "tool/codegen/flags.h"
#include "tool/core/memory.h"

enum {
    TARGET_BITS = 13,
    TARGET_MULTIPLIER = 0x61C88647,
    STACK_FOR_C = 1 << 20,
    PROGRESS_PER_BLOCK_BITS = 4,
    MOST_BLOCKS_TAKEN = 100000, /* the length of a turn, unless the user asks for another */
};

typedef struct {
    Addr address;
    const UChar *code;
} Target;

Routines routines;
ULong routines_result;

/* For each set of scratch registers. */
static struct {
    const UChar *save;
    const UChar *invoke; /* the function in %rax */
} calls_of_c[1 << __builtin_popcount(SCRATCH_REGISTERS)];

static ULong saved_scratch[XMM0];
static Addr core_stack_pointer;
static ULong turn_limit;
static Target targets[1 << TARGET_BITS];

/* ---- The table of targets ---- */

static Target *target_for(Addr address)
{
    return &targets[(UInt)address * TARGET_MULTIPLIER >> (32 - TARGET_BITS)];
}

void routines_remember_target(Addr address, const UChar *code)
{
    *target_for(address) = (Target){address, code};
}

/* An empty entry has an address that belongs to another: 0, or in the entry for 0, 1. */
void routines_forget_target(Addr address)
{
    if (target_for(address)->address == address)
        *target_for(address) = (Target){target_for(address) == target_for(0), NULL};
}

Operand routines_emit_target_lookup(void)
{
    x86_op_immediate(X86_IMUL_IMMEDIATE, 4, RCX, x86_register(RAX), 4, TARGET_MULTIPLIER);
    x86_shift(SHIFT_SHR, 4, RCX, 32 - TARGET_BITS);
    x86_shift(SHIFT_SHL, 4, RCX, __builtin_ctz(sizeof(Target)));
    x86_alu(ALU_CMP, 8, RAX, x86_memory(RCX, (Int)(Addr)&targets->address));
    return x86_memory(RCX, (Int)(Addr)&targets->code);
}

/* ---- Registers ---- */

static Operand state_field(SizeT offset)
{
    return x86_memory(RBP, (Int)offset - STATE_BIAS);
}

Operand routines_saved(Int reg)
{
    const Int word = state_pinned_words[reg];
    return word == NO_WORD ? x86_absolute(&saved_scratch[reg]) : state_words[word].home;
}

static void move_registers(Bool stores, UInt scratch)
{
    for (Int reg = 0; reg < XMM0; reg++) {
        if (state_pinned_words[reg] == NO_WORD && !(scratch >> reg & 1))
            continue;
        if (stores)
            x86_store(routines_saved(reg), reg);
        else
            x86_load(reg, routines_saved(reg));
    }
}

static void jump_to(const void *address)
{
    x86_load_constant(RCX, (Addr)address);
    x86_op(X86_OTHER, 4, OTHER_JUMP, x86_register(RCX));
}

/* ---- Calls of C ---- */

static UInt index_of(UInt scratch)
{
    _Static_assert(SCRATCH_REGISTERS == (7 | 1 << R11), "three low bits, and one more");
    return (scratch & 7) | scratch >> R11 << 3;
}

static void emit_call_of_c(UInt scratch)
{
    calls_of_c[index_of(scratch)].save = x86_align();
    move_registers(True, scratch);
    x86_return();

    /* %rbx is pinned, so it is loaded again anyway. */
    calls_of_c[index_of(scratch)].invoke = x86_align();
    x86_load(RBX, x86_register(RSP));
    x86_alu_constant(ALU_AND, 8, x86_register(RSP), -16);
    x86_op(X86_OTHER, 4, OTHER_CALL, x86_register(RAX));
    x86_load(RSP, x86_register(RBX));
    x86_store(x86_absolute(&routines_result), RAX);
    move_registers(False, scratch);
    x86_return();
}

void routines_emit_save(UInt scratch)
{
    x86_call(calls_of_c[index_of(scratch)].save);
}

void routines_emit_invoke(const void *function, UInt scratch)
{
    x86_load_constant(RAX, (Addr)function);
    x86_call(calls_of_c[index_of(scratch)].invoke);
}

void routines_emit_call_with_registers(const void *function)
{
    routines_emit_save(SCRATCH_REGISTERS);
    x86_op(X86_LEA, 8, RDI, state_field(0));
    routines_emit_invoke(function, SCRATCH_REGISTERS);
}

/* ---- Turns ---- */

static Int progress_register(void)
{
    return state_words[state_progress_word].pin;
}

static Operand blocks_left(void)
{
    return state_field(offsetof(Registers, host_EvC_COUNTER));
}

UChar *routines_emit_turn_check(void)
{
    x86_alu(ALU_CMP, 8, progress_register(), x86_absolute(&turn_limit));
    return x86_jump_if(IF_NOT_BELOW, x86_cursor);
}

static void take_blocks(void)
{
    x86_load_constant(RCX, MOST_BLOCKS_TAKEN);
    x86_alu(ALU_CMP, 4, RCX, blocks_left());
    x86_op(X86_CMOV | IF_ABOVE, 4, RCX, blocks_left());
    x86_alu_into(ALU_SUB, 4, blocks_left(), RCX);
    x86_shift(SHIFT_SHL, 8, RCX, PROGRESS_PER_BLOCK_BITS);
    x86_alu(ALU_ADD, 8, RCX, x86_register(progress_register()));
    x86_store(x86_absolute(&turn_limit), RCX);
}

/* It rounds down, so that a turn ends however often it goes by way of the core. */
static void give_back_blocks(void)
{
    x86_load(RCX, x86_absolute(&turn_limit));
    x86_alu(ALU_SUB, 8, RCX, x86_register(progress_register()));
    x86_load_constant(R11, 0);
    x86_op(X86_CMOV | IF_BELOW, 8, RCX, x86_register(R11));
    x86_shift(SHIFT_SHR, 8, RCX, PROGRESS_PER_BLOCK_BITS);
    x86_alu_into(ALU_ADD, 4, blocks_left(), RCX);
}

void routines_give_back_blocks(Registers *registers)
{
    const ULong progress = *state_address_of(state_progress_word, registers);
    if (progress < turn_limit)
        registers->host_EvC_COUNTER += (turn_limit - progress) >> PROGRESS_PER_BLOCK_BITS;
}

/* ---- To and from the core ---- */

static void give_back_to_core(void)
{
    routines_emit_call_with_registers(flags_unpack);
    give_back_blocks();
    move_registers(True, 0);
    x86_load(RSP, x86_absolute(&core_stack_pointer));
    x86_alu_constant(ALU_ADD, 8, x86_register(RBP), -STATE_BIAS);
}

static void emit_ways_out(const RoutineTargets *to)
{
    routines.leave = x86_align();
    x86_store(state_words[WORD_IP].home, RAX);
    give_back_to_core();
    const UChar *const to_dispatcher = x86_cursor;
    /* The core's own table of targets has the address 1 in its empty entries. */
    x86_alu_constant(ALU_CMP, 8, x86_register(RAX), 1);
    UChar *const is_ordinary = x86_jump_if(IF_UNEQUAL, x86_cursor);
    x86_load_constant(RCX, (Addr)to->direct_jump);
    x86_op(X86_OTHER, 4, OTHER_CALL, x86_register(RCX));
    x86_aim(is_ordinary, x86_cursor);
    jump_to(to->indirect_jump);

    routines.assist = x86_align();
    give_back_to_core();
    x86_load(RBP, x86_register(RDX));
    jump_to(to->assisted_jump);

    routines.end_turn = x86_align();
    x86_store(state_words[WORD_IP].home, RAX);
    give_back_to_core();
    x86_alu_constant(ALU_SUB, 4, x86_memory(RBP, offsetof(Registers, host_EvC_COUNTER)), 1);
    x86_jump_if(IF_NO_SIGN, to_dispatcher);
    x86_op(X86_OTHER, 4, OTHER_JUMP, x86_memory(RBP, offsetof(Registers, host_EvC_FAILADDR)));
}

/* Asks a C function about %rax, and goes to the code that it returns, if any. */
static void go_to_answer_of(const void *function)
{
    routines_emit_save(1 << RAX);
    x86_load(RDI, x86_register(RAX));
    routines_emit_invoke(function, 1 << RAX);
    x86_load(RCX, x86_absolute(&routines_result));
    X86_BYTES("\xE3\x02\xFF\xE1"); /* jrcxz 1f; jmp *%rcx; 1: */
}

static void emit_ways_on(const RoutineTargets *to)
{
    routines.link = x86_align();
    go_to_answer_of(to->resolve);
    x86_load(RAX, x86_memory(RAX, 0));
    x86_jump(routines.leave);

    routines.go_to_missed = x86_align();
    go_to_answer_of(to->find);
    x86_jump(routines.leave);

    routines.go_to = x86_align();
    x86_aim(routines_emit_turn_check(), routines.end_turn);
    const Operand code = routines_emit_target_lookup();
    x86_jump_if(IF_UNEQUAL, routines.go_to_missed);
    x86_op(X86_OTHER, 4, OTHER_JUMP, code);
}

/* A return from a call that was made before the stack was last dropped arrives in the loop. */
static void emit_way_in(void)
{
    const SizeT size = STACK_FOR_C + (MOST_BLOCKS_TAKEN << PROGRESS_PER_BLOCK_BITS) * sizeof(Addr);
    static Addr stack;
    if (!stack)
        stack = (Addr)core_map_pages(size);
    routines.enter = x86_align();
    x86_store(x86_absolute(&core_stack_pointer), RSP);
    x86_load_constant(RSP, VG_ROUNDDN(stack + size, 16));
    x86_alu_constant(ALU_SUB, 8, x86_register(RBP), -STATE_BIAS);
    move_registers(False, 0);
    take_blocks();
    x86_op(X86_OTHER, 4, OTHER_CALL, x86_register(RAX));
    const UChar *const loop = x86_cursor;
    x86_call(routines.go_to);
    x86_jump(loop);
}

void routines_init(const RoutineTargets *to)
{
    routines_forget_target(0);
    for (UInt scratch = SCRATCH_REGISTERS; scratch; scratch = (scratch - 1) & SCRATCH_REGISTERS)
        emit_call_of_c(scratch);
    emit_call_of_c(0);
    emit_ways_out(to);
    emit_ways_on(to);
    emit_way_in();
}
