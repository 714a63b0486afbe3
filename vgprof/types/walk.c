#include "config.h"

#include "types/walk.h"

/* A second visit lets a value chosen by a branch be seen after the paths have joined. */
enum { VISIT_LIMIT = 2 };

struct Walk {
    Code *code;
    unsigned budget;
    Machine machine;
    bool is_on_path;
    bool has_tested_block; /* the flags say that the block's address is not null */
    Effect effect;
    GQueue waiting;     /* of Machine */
    GHashTable *visits; /* address -> the last fingerprint there, shifted left, and the count */
};

/* ---- Operands ---- */

static Held read_register(Machine *machine, int number)
{
    if (number == REGISTER_NONE)
        return held_number(0);
    Held *const value = &machine->registers[number];
    if (!value->kind && !value->source)
        value->source = ++machine->source_count;
    return *value;
}

/* A compiler multiplies only what varies, so a constant here is that of one path among several. */
static Held read_multiplicand(Machine *machine, int number)
{
    if (number != REGISTER_NONE && held_is_constant(machine->registers[number]))
        machine->registers[number] = (Held){0};
    return read_register(machine, number);
}

static Held sum_of(Machine *machine, Operand operand)
{
    if (operand.kind < OPERAND_VALUE)
        return (Held){0};
    const bool is_scaled = operand.scale > 1 || operand.base == operand.index;
    const Held index = is_scaled ? read_multiplicand(machine, operand.index)
                                 : read_register(machine, operand.index);
    Held sum = read_register(machine, operand.base);
    /* An offset from an unknown pointer is no address of a variable, unless it has no base. */
    if (operand.index != REGISTER_NONE)
        sum = held_add(sum, held_multiply(index, held_number(operand.scale)));
    if (operand.kind == OPERAND_VALUE && operand.base == REGISTER_NONE && sum.is_indexed)
        sum = (Held){.source = sum.source, .offset = sum.offset, .stride = sum.stride};
    sum.offset += operand.number;
    return sum;
}

/* Half a word can hold a number, but no pointer. */
static Held narrow(Held value, unsigned size)
{
    return size >= WORD_SIZE || (size >= WORD_SIZE / 2 && !held_is_pointer(value)) ? value
                                                                                   : (Held){0};
}

static Held read_operand(Machine *machine, Operand operand)
{
    const Held sum = sum_of(machine, operand);
    if (operand.kind == OPERAND_MEMORY)
        return operand.size >= WORD_SIZE ? machine_load(machine, sum) : (Held){0};
    return narrow(sum, operand.size);
}

/* ---- Instructions that compute ---- */

static Held compute_product(Machine *machine, const Operand *factors)
{
    const Held right = read_operand(machine, factors[1]);
    const bool is_scaled = held_is_constant(right) && (int64_t)right.offset > 1;
    if (is_scaled && factors[0].kind == OPERAND_VALUE)
        read_multiplicand(machine, factors[0].base);
    return held_multiply(read_operand(machine, factors[0]), right);
}

static Held compute(Machine *machine, const Assignment *assignment)
{
    if (!assignment->factors[0].kind)
        return read_operand(machine, assignment->term);
    const Held product = compute_product(machine, assignment->factors);
    if (!assignment->term.kind)
        return product;
    const Held term = read_operand(machine, assignment->term);
    /* A constant that an instruction adds to something unknown is no address of a variable. */
    if (!term.kind && held_is_constant(product) && operand_is_fixed(assignment->factors[0])) {
        Held sum = term;
        sum.offset += product.offset;
        return sum;
    }
    /* Nor does the difference of two pointers point anywhere. */
    const bool subtracts = (int64_t)assignment->factors[1].number < 0;
    return subtracts && held_is_pointer(term) && !held_is_constant(product) &&
                   held_stride(product) == 1
               ? (Held){0}
               : held_add(term, product);
}

/* Wrappers ask for `size ? size : 1`, which is still a multiple of an element if the size is. */
static Held choose_size(const Machine *machine, uint64_t registers)
{
    Held size = {0};
    for (unsigned i = 0; i < REGISTER_COUNT && registers >> i; i++) {
        const Held value = machine->registers[i];
        if (!(registers >> i & 1) || held_equals(value, held_number(1)))
            continue;
        if (size.stride || value.kind || held_stride(value) <= 1)
            return (Held){0};
        size = value;
    }
    return size;
}

static void assign(Machine *machine, const Instruction *instruction, Step *step)
{
    Held values[G_N_ELEMENTS(instruction->assignments)];
    Held places[G_N_ELEMENTS(instruction->assignments)];
    for (unsigned i = 0; i < instruction->assignment_count; i++) {
        const Assignment *const each = &instruction->assignments[i];
        const Operand memory = each->target.kind == OPERAND_MEMORY ? each->target : each->term;
        values[i] = narrow(compute(machine, each), each->target.size);
        places[i] = memory.kind == OPERAND_MEMORY ? sum_of(machine, memory) : (Held){0};
    }
    const bool chooses = instruction->is_choice && !instruction->reads_memory;
    const Held chosen = chooses ? choose_size(machine, instruction->reads) : (Held){0};
    for (unsigned i = 0; i < REGISTER_COUNT && instruction->writes >> i; i++)
        if (instruction->writes >> i & 1)
            machine->registers[i] = chosen;

    for (unsigned i = 0; i < instruction->assignment_count; i++) {
        const Assignment *const each = &instruction->assignments[i];
        if (each->target.kind == OPERAND_MEMORY) {
            machine_store(machine, places[i], each->target.size, values[i]);
            step->transfers[step->transfer_count++] = (Transfer){places[i], values[i], NULL};
            continue;
        }
        Held *const target = &machine->registers[each->target.base];
        *target = values[i];
        if (each->term.kind == OPERAND_MEMORY && each->term.size >= WORD_SIZE && !target->kind &&
            !each->factors[0].kind)
            step->transfers[step->transfer_count++] = (Transfer){places[i], .loaded = target};
    }
}

static Effect find_effect(Machine *machine, const Instruction *instruction)
{
    if (instruction->control == CONTROL_CALL)
        return (Effect){.writes = ~machine->architecture->preserved};
    return (Effect){.reads = instruction->reads,
                    .addresses = operand_mask(instruction->memory),
                    .writes = instruction->writes,
                    .is_choice = instruction->is_choice,
                    .reads_memory = instruction->reads_memory,
                    .writes_memory = instruction->writes_memory,
                    .memory = sum_of(machine, instruction->memory)};
}

/* ---- Instructions that lead elsewhere ---- */

static bool is_direct(const Instruction *instruction)
{
    return instruction->destination.kind == OPERAND_VALUE &&
           operand_is_fixed(instruction->destination);
}

/* The function that is reached through an entry of the dynamic linker's table. */
static ImagePointer linked_target(Code *code, uint64_t slot)
{
    const ImagePointer target = slot ? image_pointer_at(code_image(code), slot) : (ImagePointer){0};
    return target.symbol ? target : (ImagePointer){0};
}

static ImagePointer find_callee(const Walk *walk, const Instruction *instruction)
{
    Code *const code = walk->code;
    const uint64_t target = instruction->destination.number;
    if (!is_direct(instruction))
        return linked_target(code, operand_is_fixed(instruction->destination) ? target : 0);
    const Bytes stub = image_contents_at(code_image(code), target);
    const ImagePointer linked =
        linked_target(code, walk->machine.architecture->find_stub_slot(stub, target));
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
    if (!walk->has_tested_block || instruction->control != CONTROL_BRANCH_UNLESS_ZERO)
        go_later(walk, instruction->end);
    if ((!walk->has_tested_block || instruction->control != CONTROL_BRANCH_IF_ZERO) &&
        is_direct(instruction) && !is_function(find_callee(walk, instruction)))
        go_later(walk, instruction->destination.number);
    walk_abandon(walk);
}

static void jump(Walk *walk, const Instruction *instruction, Step *step)
{
    step->callee = find_callee(walk, instruction);
    if (is_direct(instruction) && !is_function(step->callee)) {
        walk->machine.address = instruction->destination.number;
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

Machine *walk_go_to(Walk *walk, uint64_t address)
{
    g_queue_clear_full(&walk->waiting, g_free);
    walk->machine.address = address;
    walk->is_on_path = true;
    return &walk->machine;
}

void walk_abandon(Walk *walk)
{
    walk->is_on_path = false;
}

static uint32_t fingerprint(const Machine *machine)
{
    uint32_t sum = 0;
    for (unsigned i = 0; i < machine->architecture->register_count; i++) {
        const Held value = machine->registers[i];
        const bool counts = value.kind == HELD_BLOCK || held_is_constant(value);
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
    Instruction instruction = {0};
    walk->effect = (Effect){0};
    const Bytes bytes = image_contents_at(code_image(walk->code), machine->address);
    if (!machine->architecture->decode ||
        !machine->architecture->decode(bytes, machine->address, &instruction)) {
        walk_abandon(walk);
        return step;
    }
    walk->effect = find_effect(machine, &instruction);
    machine->address = instruction.end;
    if (instruction.tested.kind)
        walk->has_tested_block = read_operand(machine, instruction.tested).kind == HELD_BLOCK;

    switch (instruction.control) {
    case CONTROL_NEXT:
        assign(machine, &instruction, &step);
        break;
    case CONTROL_BRANCH:
    case CONTROL_BRANCH_IF_ZERO:
    case CONTROL_BRANCH_UNLESS_ZERO:
        branch(walk, &instruction);
        break;
    case CONTROL_JUMP:
        jump(walk, &instruction, &step);
        break;
    case CONTROL_CALL:
        step.kind = STEP_CALL;
        step.callee = find_callee(walk, &instruction);
        walk->has_tested_block = false;
        if (never_returns(walk->code, step.callee))
            walk_abandon(walk);
        break;
    case CONTROL_RETURN:
        step.kind = STEP_RETURN;
        walk_abandon(walk);
        break;
    case CONTROL_TRAP:
        walk_abandon(walk);
    }
    if (walk->is_on_path)
        walk->effect.next[0] = machine->address;
    return step;
}
