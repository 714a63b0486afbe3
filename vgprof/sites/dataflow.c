/* The walker finds the function's instructions, and says what each reads and writes. Each register
 * and stack slot then gets the set of its possible sources, which flows along the instructions
 * until nothing changes. Sets only grow, so that ends. */
#include "config.h"

#include "sites/dataflow.h"

#include "types/layout.h"

/* The last place is the one off the stack in which the function keeps the block. */
enum { SLOT_LIMIT = 47, KEEPING_PLACE = REGISTER_COUNT + SLOT_LIMIT, PLACE_COUNT };

/* A set of sources: Arguments at each of three shifts, and three more bits. */
typedef uint32_t Sources;
enum {
    COMPUTED_SHIFT = 0,
    LOADED_SHIFT = 8,
    CALLED_SHIFT = 16,
    ALL_ARGUMENTS = 0xFF,
    FROM_BLOCK = 1 << 24,
    FROM_NO_ARGUMENT = 1 << 25,
    FROM_KEEPING_PLACE = 1 << 26,
};

/* The walker gets each argument as a pointer into a range of this size of its own, with the
 * argument in the middle. So a value that it reports says which argument it is near. The results of
 * calls share one more range. */
enum { ARGUMENT_RANGE_BITS = 32, RESULT_INDEX = ARGUMENT_LIMIT };

typedef struct {
    uint64_t address;
    StepKind kind;
    ImagePointer callee;
    Effect effect;
    unsigned slot;                  /* the place that `effect.memory` is, or 0 */
    Held arguments[ARGUMENT_LIMIT]; /* before it runs */
    bool returns_above_result;      /* of some call */
    unsigned next[2];               /* `effect.next` as indexes plus 1, or 0 if it was not read */
} Node;

typedef struct {
    Sources of[PLACE_COUNT]; /* registers, then slots */
    bool is_reached;
    bool has_grown; /* since its node was last executed */
} State;

struct Dataflow {
    Code *code;
    const unsigned *arguments; /* their registers */
    const Die *function;       /* NULL without DWARF */
    GArray *nodes;             /* of Node, the entry first */
    GHashTable *numbers;       /* address -> index of the node, plus 1 */
    GHashTable *machines;      /* the address of a call -> Machine */
    uint64_t slots[SLOT_LIMIT];
    unsigned slot_count;
};

/* ---- Reading the function ---- */

static Held stand_in(unsigned index)
{
    return (Held){HELD_TYPED, .offset = (uint64_t)(2 * index + 1) << (ARGUMENT_RANGE_BITS - 1)};
}

/* The argument that `value` is at least `least` and at most `most` bytes above. */
static Arguments argument_near(Held value, uint64_t least, uint64_t most)
{
    const uint64_t index = value.offset >> ARGUMENT_RANGE_BITS;
    if (value.kind != HELD_TYPED || index >= ARGUMENT_LIMIT)
        return 0;
    const uint64_t distance = value.offset - stand_in(index).offset;
    return distance >= least && distance <= most ? 1U << index : 0;
}

static bool is_above_result(Held value)
{
    const uint64_t distance = value.offset - stand_in(RESULT_INDEX).offset;
    return value.kind == HELD_TYPED && !value.is_indexed && distance > 0 && distance <= INT32_MAX;
}

static Arguments argument_in(Held value)
{
    return value.is_indexed ? 0 : argument_near(value, 0, 0);
}

/* The place of a stack address, or 0. */
static unsigned find_slot(const Dataflow *dataflow, Held address)
{
    for (unsigned i = 0; address.kind == HELD_STACK && i < dataflow->slot_count; i++)
        if (!address.is_indexed && dataflow->slots[i] == address.offset)
            return REGISTER_COUNT + i;
    return 0;
}

static unsigned intern_slot(Dataflow *dataflow, Held address)
{
    if (address.kind == HELD_STACK && !address.is_indexed && !find_slot(dataflow, address) &&
        dataflow->slot_count < SLOT_LIMIT)
        dataflow->slots[dataflow->slot_count++] = address.offset;
    return find_slot(dataflow, address);
}

static Node *node_at(const Dataflow *dataflow, unsigned index)
{
    return &g_array_index(dataflow->nodes, Node, index);
}

static unsigned number_at(const Dataflow *dataflow, uint64_t address)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(dataflow->numbers, GSIZE_TO_POINTER(address)));
}

const Machine *dataflow_machine_at(const Dataflow *dataflow, uint64_t site)
{
    return g_hash_table_lookup(dataflow->machines, GSIZE_TO_POINTER(site));
}

static void read_instruction(Dataflow *dataflow, Walk *walk, Machine *machine)
{
    Node node = {.address = machine->address};
    for (unsigned i = 0; i < ARGUMENT_LIMIT; i++)
        node.arguments[i] = *machine_argument(machine, i);
    const Step step = walk_execute(walk);
    node.effect = *walk_effect(walk);
    node.callee = step.callee;
    /* The walker takes a jump for a tail call only if it can name the callee. */
    const uint64_t next = node.effect.next[0];
    const bool leaves = !next || code_function_at(dataflow->code, next) != dataflow->function;
    node.kind = step.kind == STEP_OTHER && leaves ? STEP_TAIL_CALL : step.kind;
    node.slot = intern_slot(dataflow, node.effect.memory);
    node.returns_above_result =
        step.kind == STEP_RETURN && is_above_result(machine->registers[REGISTER_RESULT]);
    if (step.kind == STEP_CALL && !dataflow_machine_at(dataflow, node.address)) {
        Machine *const copy = g_memdup2(machine, sizeof *machine);
        copy->address = node.address;
        g_hash_table_insert(dataflow->machines, GSIZE_TO_POINTER(node.address), copy);
    }
    if (step.kind == STEP_CALL) {
        machine_return_from_call(machine);
        machine->registers[REGISTER_RESULT] = stand_in(RESULT_INDEX);
    }

    const unsigned known = number_at(dataflow, node.address);
    if (!known) {
        g_array_append_val(dataflow->nodes, node);
        g_hash_table_insert(dataflow->numbers, GSIZE_TO_POINTER(node.address),
                            GUINT_TO_POINTER(dataflow->nodes->len));
        return;
    }
    node_at(dataflow, known - 1)->returns_above_result |= node.returns_above_result;
    for (unsigned i = 0; i < ARGUMENT_LIMIT; i++) {
        Held *const earlier = &node_at(dataflow, known - 1)->arguments[i];
        if (earlier->kind != node.arguments[i].kind || earlier->offset != node.arguments[i].offset)
            *earlier = (Held){0};
    }
}

Dataflow *dataflow_new(Code *code, uint64_t entry, unsigned budget)
{
    Dataflow *const dataflow = g_new(Dataflow, 1);
    *dataflow = (Dataflow){.code = code,
                           .function = code_function_at(code, entry),
                           .nodes = g_array_new(false, false, sizeof(Node)),
                           .numbers = g_hash_table_new(NULL, NULL),
                           .machines = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    Machine start = machine_at_entry(code, entry, NULL);
    dataflow->arguments = start.architecture->arguments;
    for (unsigned i = 0; i < ARGUMENT_LIMIT; i++)
        *machine_argument(&start, i) = stand_in(i);
    g_autoptr(Walk) walk = walk_new(code, &start, budget);
    for (Machine *machine; (machine = walk_advance(walk));) {
        if (code_function_at(code, machine->address) == dataflow->function)
            read_instruction(dataflow, walk, machine);
        else
            walk_abandon(walk);
    }
    for (unsigned index = 0; index < dataflow->nodes->len; index++) {
        Node *const node = node_at(dataflow, index);
        for (size_t i = 0; i < G_N_ELEMENTS(node->next); i++)
            node->next[i] = number_at(dataflow, node->effect.next[i]);
    }
    return dataflow;
}

void dataflow_free(Dataflow *dataflow)
{
    g_array_unref(dataflow->nodes);
    g_hash_table_unref(dataflow->numbers);
    g_hash_table_unref(dataflow->machines);
    g_free(dataflow);
}

static bool is_call(const Node *node)
{
    return node->kind == STEP_CALL || node->kind == STEP_TAIL_CALL;
}

GArray *dataflow_list_calls(const Dataflow *dataflow)
{
    GArray *const calls = g_array_new(false, false, sizeof(DataflowCall));
    for (unsigned i = 0; i < dataflow->nodes->len; i++) {
        const Node *const node = node_at(dataflow, i);
        if (is_call(node))
            g_array_append_vals(calls, &(DataflowCall){node->address, node->callee}, 1);
    }
    return calls;
}

/* ---- One instruction ---- */

static bool calls_one_like(const Node *node, const char *part)
{
    return node->callee.symbol && strstr(node->callee.symbol, part);
}

static bool calls_copier(const Node *node)
{
    return calls_one_like(node, "cpy") || calls_one_like(node, "memmove");
}

static bool calls_filler(const Node *node)
{
    return calls_one_like(node, "memset") || calls_one_like(node, "bzero");
}

static bool may_return_first_argument(const Dataflow *dataflow, const Node *node)
{
    Die *const callee =
        node->callee.address ? code_function_at(dataflow->code, node->callee.address) : NULL;
    Die *const result = die_type(callee);
    return !node->callee.symbol || calls_copier(node) || calls_filler(node) ||
           (layout_is_pointer(result) && !layout_pointee(result));
}

static Arguments arguments_of(Sources sources, unsigned shift)
{
    return sources >> shift & ALL_ARGUMENTS;
}

static Sources result_of_call(const Dataflow *dataflow, const Node *node, const State *state)
{
    const Sources first = state->of[dataflow->arguments[0]];
    const Arguments given = arguments_of(first, COMPUTED_SHIFT) | arguments_of(first, CALLED_SHIFT);
    const bool is_block = first & FROM_BLOCK && may_return_first_argument(dataflow, node);
    return (Sources)given << CALLED_SHIFT | (first & FROM_NO_ARGUMENT) |
           (is_block ? FROM_BLOCK : 0);
}

/* A sum comes from no argument only if none of its terms comes from one. */
static Sources combine(Sources sum, Sources term)
{
    return ((sum | term) & ~FROM_NO_ARGUMENT) | (sum & term & FROM_NO_ARGUMENT);
}

static Sources read_registers(const State *state, uint64_t mask, bool is_choice)
{
    Sources sum = is_choice ? 0 : FROM_NO_ARGUMENT;
    for (unsigned i = 0; i < REGISTER_COUNT && mask >> i; i++)
        if (mask >> i & 1)
            sum = is_choice ? sum | state->of[i] : combine(sum, state->of[i]);
    return sum;
}

static Sources result_of(const Node *node, const State *state)
{
    const Effect *const effect = &node->effect;
    const Sources value = read_registers(state, effect->reads, effect->is_choice);
    if (!effect->reads_memory)
        return value;
    const Sources address = read_registers(state, effect->addresses, false);
    const Arguments leading =
        arguments_of(address, COMPUTED_SHIFT) | arguments_of(address, LOADED_SHIFT);
    const Sources loaded =
        node->slot ? state->of[node->slot] : (Sources)leading << LOADED_SHIFT | FROM_NO_ARGUMENT;
    return effect->is_choice ? value | loaded : combine(value, loaded);
}

/* Addresses off the stack are known only roughly, so this may be a neighbour of that place. */
static bool loads_what_was_stored(const Node *node, const Node *store)
{
    const Held from = node->effect.memory;
    const Held to = store->effect.memory;
    return node->effect.reads_memory && from.kind == to.kind && from.offset == to.offset;
}

/* `keeper` is the node that stores the block's address off the stack, or NULL. */
static void execute(const Dataflow *dataflow, const Node *node, const Node *keeper, State *state)
{
    const bool reloads = keeper && loads_what_was_stored(node, keeper);
    const Sources result =
        result_of(node, state) | (reloads ? state->of[KEEPING_PLACE] & FROM_KEEPING_PLACE : 0);
    if (node == keeper)
        state->of[KEEPING_PLACE] = FROM_KEEPING_PLACE;
    const Sources returned = is_call(node) ? result_of_call(dataflow, node, state) : 0;
    for (unsigned i = 0; i < REGISTER_COUNT && node->effect.writes >> i; i++)
        if (node->effect.writes >> i & 1)
            state->of[i] = result;
    if (node->effect.writes_memory && node->slot)
        state->of[node->slot] = result;
    if (is_call(node))
        state->of[REGISTER_RESULT] = returned;
}

/* ---- The function ---- */

static void join(State *restrict into, const State *restrict state)
{
    Sources gained = 0;
    for (unsigned i = 0; i < PLACE_COUNT; i++) {
        gained |= state->of[i] & ~into->of[i];
        into->of[i] |= state->of[i];
    }
    into->has_grown |= gained || !into->is_reached;
    into->is_reached = true;
}

/* The state before each node, if the node `site` leaves the block in `block_place`. Free with
 * g_free. */
static State *solve(const Dataflow *dataflow, const Node *site, unsigned block_place,
                    const Node *keeper)
{
    State *const states = g_new0(State, dataflow->nodes->len);
    states[0].is_reached = states[0].has_grown = true;
    for (unsigned i = 0; i < PLACE_COUNT; i++)
        states[0].of[i] = FROM_NO_ARGUMENT;
    for (unsigned i = 0; i < ARGUMENT_LIMIT; i++)
        states[0].of[dataflow->arguments[i]] = 1U << i << COMPUTED_SHIFT;

    /* The nodes are mostly in the order in which they run, so few sweeps are needed. */
    for (bool is_settled = false; !is_settled;) {
        is_settled = true;
        for (unsigned index = 0; index < dataflow->nodes->len; index++) {
            if (!states[index].has_grown)
                continue;
            states[index].has_grown = is_settled = false;
            const Node *const node = node_at(dataflow, index);
            State state = states[index];
            execute(dataflow, node, keeper, &state);
            if (node == site && block_place < PLACE_COUNT)
                state.of[block_place] = FROM_BLOCK;
            for (size_t i = 0; i < G_N_ELEMENTS(node->next); i++)
                if (node->next[i])
                    join(&states[node->next[i] - 1], &state);
        }
    }
    return states;
}

static void note_operands(const Dataflow *dataflow, const Node *site, const State *state,
                          Arguments operands, CallFacts *facts)
{
    Sources sources = FROM_NO_ARGUMENT;
    facts->constant = operands != 0;
    facts->is_unchanged = true;
    for (unsigned i = 0; i < ARGUMENT_LIMIT; i++) {
        if (!(operands >> i & 1))
            continue;
        const Held value = site->arguments[i];
        const uint64_t number = value.kind == HELD_NUMBER && !value.is_indexed ? value.offset : 0;
        sources = combine(sources, state->of[dataflow->arguments[i]]);
        facts->constant *= number;
        facts->is_unchanged &= argument_in(value) || number == 1;
    }
    facts->computed = arguments_of(sources, COMPUTED_SHIFT);
    facts->loaded = arguments_of(sources, LOADED_SHIFT);
    facts->called = arguments_of(sources, CALLED_SHIFT);
    facts->is_unchanged &= facts->computed != 0;
    facts->may_be_own = sources & FROM_NO_ARGUMENT;
}

static void note_store(const Node *node, const State *state, CallFacts *facts)
{
    if (read_registers(state, node->effect.addresses, false) & FROM_BLOCK) {
        facts->is_written = true;
    } else if (result_of(node, state) & FROM_BLOCK && node->effect.memory.kind != HELD_STACK) {
        facts->stored_through |= argument_in(node->effect.memory);
        if (!facts->kept_at)
            facts->kept_at = node->address;
    }
}

/* The registers of later arguments may only have been left holding the block. */
static void note_call(const Dataflow *dataflow, const Node *node, const State *state,
                      CallFacts *facts)
{
    const bool never_returns = node->kind == STEP_CALL && !node->effect.next[0];
    if (never_returns || !(state->of[dataflow->arguments[0]] & FROM_BLOCK))
        return;
    if (calls_copier(node))
        facts->copies++;
    else if (!calls_filler(node))
        facts->is_given_to_more = true;
}

static void note_use(const Dataflow *dataflow, const Node *node, const State *state,
                     CallFacts *facts)
{
    const Effect *const effect = &node->effect;
    if (effect->reads_memory || effect->writes_memory)
        facts->dereferenced |= argument_near(effect->memory, 0, INT32_MAX);
    if (effect->writes_memory)
        note_store(node, state, facts);
    if (is_call(node))
        note_call(dataflow, node, state, facts);
    if (node->kind == STEP_RETURN && state->of[REGISTER_RESULT] & FROM_BLOCK) {
        facts->is_returned = true;
        facts->has_header |= node->returns_above_result;
    }
    if (node->kind == STEP_TAIL_CALL)
        facts->is_returned |= (result_of_call(dataflow, node, state) & FROM_BLOCK) != 0;
}

static bool returns_what_it_keeps(const Dataflow *dataflow, const Node *site, const Node *keeper)
{
    g_autofree State *states = solve(dataflow, site, PLACE_COUNT, keeper);
    for (unsigned i = 0; i < dataflow->nodes->len; i++)
        if (node_at(dataflow, i)->kind == STEP_RETURN &&
            states[i].of[REGISTER_RESULT] & FROM_KEEPING_PLACE)
            return true;
    return false;
}

bool dataflow_trace(const Dataflow *dataflow, uint64_t site, Convention callee, CallFacts *facts)
{
    *facts = (CallFacts){0};
    const unsigned number = number_at(dataflow, site);
    if (!number)
        return false;
    const Node *const call = node_at(dataflow, number - 1);
    const bool is_jump = call->kind != STEP_CALL;
    unsigned block_place = is_jump ? PLACE_COUNT : REGISTER_RESULT;
    if (callee.output) {
        const Held output = call->arguments[g_bit_nth_lsf(callee.output, -1)];
        const unsigned slot = find_slot(dataflow, output);
        block_place = slot ? slot : PLACE_COUNT;
        facts->stored_through = argument_in(output);
        facts->kept_at = output.kind == HELD_STACK ? 0 : site;
    } else {
        facts->is_returned = is_jump;
    }

    g_autofree State *states = solve(dataflow, call, block_place, NULL);
    note_operands(dataflow, call, &states[number - 1], callee.operands, facts);
    for (unsigned i = 0; i < dataflow->nodes->len; i++)
        note_use(dataflow, node_at(dataflow, i), &states[i], facts);
    facts->is_returned_from_memory =
        !facts->is_returned && facts->kept_at &&
        returns_what_it_keeps(dataflow, call,
                              node_at(dataflow, number_at(dataflow, facts->kept_at) - 1));
    return true;
}
