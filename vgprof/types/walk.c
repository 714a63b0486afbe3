#include "config.h"

#include "types/walk.h"

#include <Zydis/Zydis.h>

enum { WORD_SIZE = sizeof(uint64_t), WORD_BITS = 64, NO_REGISTER = -1 };

/* A second visit lets a value chosen by a branch be seen after the paths have joined. */
enum { VISIT_LIMIT = 2 };

typedef struct {
    ZydisDecodedInstruction head;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    uint64_t end;
} Instruction;

struct Walk {
    Code *code;
    unsigned budget;
    Machine machine;
    bool is_on_path;
    bool has_tested_block; /* the flags say that the block's address is not null */
    Held stored;
    Effect effect;
    GQueue waiting;     /* of Machine */
    GHashTable *visits; /* address -> the last fingerprint there, shifted left, and the count */
};

/* ---- The machine ---- */

/* rdi, rsi, rdx, rcx, r8, r9; and rbx, rbp, rsp, r12 to r15. */
static const uint64_t ARGUMENT_REGISTERS = 0x0336;
static const uint64_t PRESERVED_REGISTERS = 0xF0C8;

unsigned machine_argument_register(unsigned index)
{
    static const unsigned NUMBERS[ARGUMENT_LIMIT] = {5, 4, 1, 2, 8, 9};
    return NUMBERS[index];
}

bool machine_holds_block(const Machine *machine)
{
    for (int i = 0; i < REGISTER_COUNT; i++)
        if (machine->registers[i].kind == HELD_BLOCK)
            return true;
    for (unsigned i = 0; i < machine->slot_count; i++)
        if (machine->slots[i].value.kind == HELD_BLOCK)
            return true;
    return false;
}

void machine_return_from_call(Machine *machine)
{
    for (int i = 0; i < REGISTER_COUNT; i++)
        if (!(PRESERVED_REGISTERS >> i & 1))
            machine->registers[i] = (Held){0};
}

static bool is_slot(Held place)
{
    return place.kind == HELD_STACK && !place.is_indexed;
}

Held machine_load(const Machine *machine, Held place)
{
    for (unsigned i = 0; is_slot(place) && i < machine->slot_count; i++)
        if (machine->slots[i].offset == place.offset)
            return machine->slots[i].value;
    return (Held){0};
}

static void write_slot(Machine *machine, Held place, uint64_t size, Held value)
{
    if (!is_slot(place))
        return;
    for (unsigned i = machine->slot_count; i-- > 0;)
        if (machine->slots[i].offset + WORD_SIZE - 1 - place.offset < size + WORD_SIZE - 1)
            machine->slots[i] = machine->slots[--machine->slot_count];
    /* Half of the room is kept for the block. */
    const unsigned room = value.kind == HELD_BLOCK ? MACHINE_SLOT_LIMIT : MACHINE_SLOT_LIMIT / 2;
    if (value.kind != HELD_UNKNOWN && value.kind != HELD_NUMBER && machine->slot_count < room)
        machine->slots[machine->slot_count++] = (Slot){place.offset, value};
}

void machine_store(Machine *machine, Held place, Held value)
{
    write_slot(machine, place, WORD_SIZE, value);
}

Machine machine_at_entry(uint64_t address, const Machine *caller)
{
    Machine machine = {.address = address};
    for (int i = 0; caller && i < REGISTER_COUNT; i++) {
        Held argument = ARGUMENT_REGISTERS >> i & 1 ? caller->registers[i] : (Held){0};
        const Held referred = machine_load(caller, argument);
        if (referred.kind == HELD_BLOCK && is_slot(caller->registers[REGISTER_STACK])) {
            argument.offset -= caller->registers[REGISTER_STACK].offset;
            machine_store(&machine, argument, referred);
        } else if (argument.kind != HELD_BLOCK) {
            continue;
        }
        machine.registers[i] = argument;
    }
    machine.registers[REGISTER_STACK] = (Held){HELD_STACK, .offset = -WORD_SIZE};
    return machine;
}

/* ---- Operands ---- */

static int number_of(ZydisRegister name)
{
    static const int DWARF_NUMBERS[] = {0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15};
    const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    if (whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15)
        return DWARF_NUMBERS[whole - ZYDIS_REGISTER_RAX];
    if (whole >= ZYDIS_REGISTER_ZMM0 && whole <= ZYDIS_REGISTER_ZMM15)
        return REGISTER_FIRST_VECTOR + (int)(whole - ZYDIS_REGISTER_ZMM0);
    return NO_REGISTER;
}

static Held read_register(const Machine *machine, ZydisRegister name)
{
    const int number = number_of(name);
    const bool is_whole = ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, name) >= WORD_BITS;
    return number != NO_REGISTER && is_whole ? machine->registers[number] : (Held){0};
}

static Held number(uint64_t value)
{
    return (Held){HELD_NUMBER, .offset = value};
}

static bool is_pointer(Held value)
{
    return value.kind != HELD_UNKNOWN && value.kind != HELD_NUMBER;
}

static Held add(Held left, Held right)
{
    if (is_pointer(left) && is_pointer(right))
        return (Held){0};
    Held sum = right.kind > left.kind ? right : left;
    sum.offset = left.offset + right.offset;
    sum.is_indexed = left.is_indexed || right.is_indexed || !left.kind || !right.kind;
    return sum.kind ? sum : (Held){0};
}

static Held address_of(const Machine *machine, const Instruction *instruction,
                       const ZydisDecodedOperand *operand)
{
    const ZydisDecodedOperandMem *const memory = &operand->mem;
    if (memory->segment == ZYDIS_REGISTER_FS || memory->segment == ZYDIS_REGISTER_GS)
        return (Held){0};
    Held address = number(memory->disp.value);
    if (memory->base == ZYDIS_REGISTER_RIP)
        address.offset += instruction->end;
    else if (memory->base)
        address = add(address, read_register(machine, memory->base));
    if (memory->index)
        address =
            add(address, memory->scale == 1 ? read_register(machine, memory->index) : (Held){0});
    /* An offset from an unknown pointer is no address of a variable. */
    const bool has_unknown_base = memory->base && memory->base != ZYDIS_REGISTER_RIP &&
                                  !read_register(machine, memory->base).kind;
    return address.kind == HELD_NUMBER && has_unknown_base && !memory->index ? (Held){0} : address;
}

static Held read_operand(const Machine *machine, const Instruction *instruction, int index)
{
    const ZydisDecodedOperand *const operand = &instruction->operands[index];
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
        return read_register(machine, operand->reg.value);
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        return number(operand->imm.value.u);
    return operand->size >= WORD_BITS
               ? machine_load(machine, address_of(machine, instruction, operand))
               : (Held){0};
}

/* ---- Instructions that compute ---- */

static bool is_copy(ZydisMnemonic mnemonic)
{
    switch (mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVQ:
    case ZYDIS_MNEMONIC_MOVAPS:
    case ZYDIS_MNEMONIC_MOVUPS:
    case ZYDIS_MNEMONIC_MOVDQA:
    case ZYDIS_MNEMONIC_MOVDQU:
    case ZYDIS_MNEMONIC_VMOVQ:
    case ZYDIS_MNEMONIC_VMOVDQA:
    case ZYDIS_MNEMONIC_VMOVDQU:
        return true;
    default:
        return false;
    }
}

/* What the first operand becomes. */
static Held compute(const Machine *machine, const Instruction *instruction)
{
    const Held first = read_operand(machine, instruction, 0);
    const Held second = instruction->head.operand_count_visible > 1
                            ? read_operand(machine, instruction, 1)
                            : (Held){0};
    if (is_copy(instruction->head.mnemonic))
        return second;
    switch (instruction->head.mnemonic) {
    case ZYDIS_MNEMONIC_LEA:
        return address_of(machine, instruction, &instruction->operands[1]);
    case ZYDIS_MNEMONIC_ADD:

        return first.kind || is_pointer(second) ? add(first, second) : (Held){0};
    case ZYDIS_MNEMONIC_SUB:
        return first.kind && second.kind == HELD_NUMBER ? add(first, number(-second.offset))
                                                        : (Held){0};
    case ZYDIS_MNEMONIC_PUNPCKLQDQ: /* these set the high half */
    case ZYDIS_MNEMONIC_MOVHPS:
        return instruction->operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER ? first : (Held){0};
    default:
        return (Held){0};
    }
}

static void write_operands(Walk *walk, const Instruction *instruction, Step *step)
{
    Machine *const machine = &walk->machine;
    const ZydisDecodedOperand *const operands = instruction->operands;
    const Held result =
        instruction->head.operand_count_visible ? compute(machine, instruction) : (Held){0};
    const bool is_load = is_copy(instruction->head.mnemonic) && !result.kind &&
                         operands[1].type == ZYDIS_OPERAND_TYPE_MEMORY &&
                         operands[1].size >= WORD_BITS;
    if (is_load)
        step->place = address_of(machine, instruction, &operands[1]);

    for (int i = 0; i < instruction->head.operand_count; i++) {
        if (!(operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
            continue;
        const bool is_kept =
            i == 0 && (operands[i].size >= WORD_BITS || result.kind == HELD_NUMBER);
        const Held value = is_kept ? result : (Held){0};
        if (operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY) {
            walk->stored = value;
            *step = (Step){STEP_STORE,
                           step->address,
                           address_of(machine, instruction, &operands[i]),
                           &walk->stored,
                           {0}};
            write_slot(machine, step->place, operands[i].size / 8, value);
        } else if (operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER &&
                   number_of(operands[i].reg.value) != NO_REGISTER) {
            Held *const target = &machine->registers[number_of(operands[i].reg.value)];
            *target = value;
            if (is_load && i == 0)
                *step = (Step){STEP_LOAD, step->address, step->place, target, {0}};
        }
    }
}

static void push_or_pop(Machine *machine, const Instruction *instruction)
{
    Held *const stack = &machine->registers[REGISTER_STACK];
    const ZydisDecodedOperand *const operand = &instruction->operands[0];
    if (instruction->head.mnemonic == ZYDIS_MNEMONIC_PUSH) {
        const Held value = read_operand(machine, instruction, 0);
        stack->offset -= WORD_SIZE;
        write_slot(machine, *stack, WORD_SIZE, value);
        return;
    }
    const Held value = machine_load(machine, *stack);
    stack->offset += WORD_SIZE;
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
        number_of(operand->reg.value) != NO_REGISTER)
        machine->registers[number_of(operand->reg.value)] = value;
}

static bool tests_block(const Machine *machine, const Instruction *instruction)
{
    const ZydisMnemonic mnemonic = instruction->head.mnemonic;
    if ((mnemonic != ZYDIS_MNEMONIC_TEST && mnemonic != ZYDIS_MNEMONIC_CMP) ||
        read_operand(machine, instruction, 0).kind != HELD_BLOCK)
        return false;
    const Held other = read_operand(machine, instruction, 1);
    return mnemonic == ZYDIS_MNEMONIC_TEST ? other.kind == HELD_BLOCK
                                           : other.kind == HELD_NUMBER && other.offset == 0;
}

/* ---- Effects ---- */

static uint64_t mask_of(ZydisRegister name)
{
    return number_of(name) == NO_REGISTER ? 0 : UINT64_C(1) << number_of(name);
}

static Effect find_effect(const Machine *machine, const Instruction *instruction)
{
    const ZydisDecodedOperand *const operands = instruction->operands;
    const ZydisMnemonic mnemonic = instruction->head.mnemonic;
    Effect effect = {.is_choice = instruction->head.meta.category == ZYDIS_CATEGORY_CMOV};
    for (int i = 0; mnemonic != ZYDIS_MNEMONIC_NOP && i < instruction->head.operand_count; i++) {
        const ZydisDecodedOperand *const operand = &operands[i];
        const bool is_read =
            operand->actions & (ZYDIS_OPERAND_ACTION_MASK_READ | ZYDIS_OPERAND_ACTION_CONDWRITE);
        const bool is_written = operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
            effect.reads |= is_read ? mask_of(operand->reg.value) : 0;
            effect.writes |= is_written ? mask_of(operand->reg.value) : 0;
        } else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY &&
                   i < instruction->head.operand_count_visible) {
            *(mnemonic == ZYDIS_MNEMONIC_LEA ? &effect.reads : &effect.addresses) |=
                mask_of(operand->mem.base) | mask_of(operand->mem.index);
            effect.reads_memory = is_read;
            effect.writes_memory = is_written;
            effect.memory = address_of(machine, instruction, operand);
        }
    }
    const bool clears = (mnemonic == ZYDIS_MNEMONIC_XOR || mnemonic == ZYDIS_MNEMONIC_PXOR) &&
                        operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
                        operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
                        operands[0].reg.value == operands[1].reg.value;
    if (instruction->head.meta.category == ZYDIS_CATEGORY_CALL)
        return (Effect){.writes = ~PRESERVED_REGISTERS};
    if (clears)
        effect.reads = 0;
    return effect;
}

/* ---- Instructions that lead elsewhere ---- */

static bool decode(Code *code, uint64_t address, Instruction *instruction)
{
    const Bytes bytes = image_contents_at(code_image(code), address);
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (!bytes.size ||
        !ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, bytes.data, bytes.size, &instruction->head,
                                             instruction->operands)))
        return false;
    instruction->end = address + instruction->head.length;
    return true;
}

static bool is_direct(const Instruction *instruction)
{
    return instruction->operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
}

static uint64_t direct_target(const Instruction *instruction)
{
    return instruction->end + instruction->operands[0].imm.value.u;
}

/* The function that a call or jump reaches through the dynamic linker's table. */
static ImagePointer linked_target(Code *code, const Instruction *instruction)
{
    const ZydisDecodedOperand *const operand = &instruction->operands[0];
    if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY || operand->mem.base != ZYDIS_REGISTER_RIP)
        return (ImagePointer){0};
    const ImagePointer target =
        image_pointer_at(code_image(code), instruction->end + operand->mem.disp.value);
    return target.symbol ? target : (ImagePointer){0};
}

static ImagePointer find_callee(Code *code, const Instruction *instruction)
{
    if (!is_direct(instruction))
        return linked_target(code, instruction);
    const uint64_t target = direct_target(instruction);
    Instruction stub;
    bool is_decoded = decode(code, target, &stub);
    if (is_decoded && stub.head.mnemonic == ZYDIS_MNEMONIC_ENDBR64)
        is_decoded = decode(code, stub.end, &stub);
    const bool is_stub = is_decoded && stub.head.mnemonic == ZYDIS_MNEMONIC_JMP;
    const ImagePointer linked = is_stub ? linked_target(code, &stub) : (ImagePointer){0};
    return linked.symbol ? linked : (ImagePointer){target, code_symbol_at(code, target)};
}

static bool is_function(ImagePointer target)
{
    return target.symbol && !strstr(target.symbol, ".cold");
}

static void go_later(Walk *walk, uint64_t address)
{
    Machine *const copy = g_memdup2(&walk->machine, sizeof(Machine));
    copy->address = address;
    walk->effect.next[walk->effect.next[0] != 0] = address;
    g_queue_push_tail(&walk->waiting, copy);
}

static void branch(Walk *walk, const Instruction *instruction)
{
    const ZydisMnemonic mnemonic = instruction->head.mnemonic;
    if (!walk->has_tested_block || mnemonic != ZYDIS_MNEMONIC_JNZ)
        go_later(walk, instruction->end);
    if ((!walk->has_tested_block || mnemonic != ZYDIS_MNEMONIC_JZ) && is_direct(instruction) &&
        !is_function(find_callee(walk->code, instruction)))
        go_later(walk, direct_target(instruction));
    walk_abandon(walk);
}

static void jump(Walk *walk, const Instruction *instruction, Step *step)
{
    step->callee = find_callee(walk->code, instruction);
    if (is_direct(instruction) && !is_function(step->callee)) {
        walk->machine.address = direct_target(instruction);
        return;
    }
    step->kind = step->callee.symbol ? STEP_TAIL_CALL : STEP_OTHER;
    walk_abandon(walk);
}

/* What follows a call to one of these is other code, in which the registers mean other things. */
static bool never_returns(Code *code, ImagePointer callee)
{
    static const char *const NAMES[] = {"abort",
                                        "exit",
                                        "_exit",
                                        "longjmp",
                                        "__longjmp_chk",
                                        "__assert_fail",
                                        "__stack_chk_fail",
                                        "__cxa_throw",
                                        "__cxa_rethrow",
                                        "__cxa_throw_bad_array_new_length",
                                        "_Unwind_Resume",
                                        "_ZSt9terminatev",
                                        "__clang_call_terminate",
                                        NULL};
    return callee.symbol &&
           (g_strv_contains(NAMES, callee.symbol) || strstr(callee.symbol, "__throw_") ||
            (callee.address && die_owner(code_function_at(code, callee.address), DW_AT_noreturn)));
}

/* ---- The walk ---- */

Walk *walk_new(Code *code, const Machine *start, unsigned budget)
{
    Walk *const walk = g_new(Walk, 1);
    *walk = (Walk){.code = code,
                   .budget = budget,
                   .machine = *start,
                   .is_on_path = true,
                   .visits = g_hash_table_new(NULL, NULL)};
    return walk;
}

void walk_free(Walk *walk)
{
    g_queue_clear_full(&walk->waiting, g_free);
    g_hash_table_unref(walk->visits);
    g_free(walk);
}

const Effect *walk_effect(const Walk *walk)
{
    return &walk->effect;
}

void walk_abandon(Walk *walk)
{
    walk->is_on_path = false;
}

static uint32_t fingerprint(const Machine *machine)
{
    uint32_t sum = 0;
    for (int i = 0; i < REGISTER_COUNT; i++) {
        const Held value = machine->registers[i];
        const bool counts = value.kind == HELD_BLOCK || value.kind == HELD_NUMBER;
        sum = sum * 31 + (counts ? value.kind + value.offset : 0);
    }
    return sum;
}

static bool is_worth_a_visit(Walk *walk)
{
    void *const key = GSIZE_TO_POINTER(walk->machine.address);
    const uint64_t earlier = GPOINTER_TO_SIZE(g_hash_table_lookup(walk->visits, key));
    const uint64_t state = fingerprint(&walk->machine);
    const uint32_t count = earlier;
    if (count == VISIT_LIMIT || (count && earlier >> 32 == state))
        return false;
    g_hash_table_insert(walk->visits, key, GSIZE_TO_POINTER(state << 32 | (count + 1)));
    return true;
}

Machine *walk_advance(Walk *walk)
{
    while (walk->budget && !(walk->is_on_path && is_worth_a_visit(walk))) {
        g_autofree Machine *next = g_queue_pop_head(&walk->waiting);
        if (!next)
            return NULL;
        walk->machine = *next;
        walk->is_on_path = true;
        walk->has_tested_block = false;
    }
    if (!walk->budget)
        return NULL;
    walk->budget--;
    return &walk->machine;
}

Step walk_execute(Walk *walk)
{
    Machine *const machine = &walk->machine;
    Step step = {.address = machine->address};
    Instruction instruction;
    walk->effect = (Effect){0};
    if (!decode(walk->code, machine->address, &instruction) ||
        instruction.head.mnemonic == ZYDIS_MNEMONIC_UD2 ||
        instruction.head.mnemonic == ZYDIS_MNEMONIC_INT3) {
        walk_abandon(walk);
        return step;
    }
    walk->effect = find_effect(machine, &instruction);
    machine->address = instruction.end;
    if (instruction.head.cpu_flags->modified)
        walk->has_tested_block = tests_block(machine, &instruction);

    switch (instruction.head.meta.category) {
    case ZYDIS_CATEGORY_COND_BR:
        branch(walk, &instruction);
        break;
    case ZYDIS_CATEGORY_UNCOND_BR:
        jump(walk, &instruction, &step);
        break;
    case ZYDIS_CATEGORY_CALL:
        step.kind = STEP_CALL;
        step.callee = find_callee(walk->code, &instruction);
        if (never_returns(walk->code, step.callee))
            walk_abandon(walk);
        break;
    case ZYDIS_CATEGORY_RET:
        step.kind = STEP_RETURN;
        walk_abandon(walk);
        break;
    default:
        if (instruction.head.mnemonic == ZYDIS_MNEMONIC_PUSH ||
            instruction.head.mnemonic == ZYDIS_MNEMONIC_POP)
            push_or_pop(machine, &instruction);
        else
            write_operands(walk, &instruction, &step);
    }
    if (walk->is_on_path)
        walk->effect.next[0] = machine->address;
    return step;
}
