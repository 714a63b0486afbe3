#include "config.h"

#include "types/flow.h"

#include "types/inlined_wrapper.h"
#include "types/sightings.h"
#include "types/steps.h"

/* In instructions: on the way to the allocator's call, and after it. */
enum { APPROACH_BUDGET = 300, CALLER_BUDGET = 400 };

/* The state at the call, found by walking to it from the function's start. `joined` becomes
 * the state where another path to the call may last have joined this one. */
static Machine approach(Pursuit *pursuit, const TypesFrame *frame, Machine *joined)
{
    const Machine start = machine_at_entry(pursuit->code, frame->entry, NULL);
    g_autoptr(Walk) walk = walk_new(pursuit->code, &start, 0);
    g_autoptr(GArray) route = routes_find(pursuit->knowledge->routes, frame);
    *joined = start;
    uint64_t count = 0;
    for (guint i = 0; i + 1 < route->len; i++) {
        const uint64_t address = g_array_index(route, uint64_t, i);
        pursuit->machine = walk_go_to(walk, address);
        pursuit->is_near_call = route->len - i < NEAR_CALL;
        const uint64_t previous_count = count;
        count = executions_at(pursuit->executions, address);
        if (count > previous_count)
            *joined = *pursuit->machine;
        if (address == ROUTE_GAP)
            machine_forget(pursuit->machine);
        else if (route->len - i < APPROACH_BUDGET)
            steps_take(pursuit, walk);
        else if (walk_execute(walk).kind == STEP_CALL)
            machine_return_from_call(pursuit->machine);
    }
    pursuit->machine = walk_go_to(walk, frame->site.address);
    pursuit->location = code_locate(pursuit->code, frame->site.address);
    sightings_read_variables(pursuit);
    if (!count || executions_at(pursuit->executions, frame->site.address) > count)
        *joined = *pursuit->machine;
    return *pursuit->machine;
}

/* Another path may have chosen another length, or another vtable. The address of a variable stays,
 * since code keeps that in a register for long. */
static void forget_constant(Code *code, Held *value)
{
    enum { LOWEST_ADDRESS = 4096 };
    if (value->kind == HELD_NUMBER &&
        (value->offset < LOWEST_ADDRESS || image_constant_at(code_image(code), value->offset)))
        *value = (Held){0};
}

static bool holds_number(const Machine *machine, uint64_t number)
{
    for (unsigned i = 0; i < machine->architecture->register_count; i++)
        if (machine->registers[i].kind == HELD_NUMBER && machine->registers[i].offset == number)
            return true;
    return false;
}

static void forget_path(Code *code, Machine *machine, const Machine *joined)
{
    for (unsigned i = 0; i < machine->architecture->register_count; i++)
        if (holds_number(joined, machine->registers[i].offset))
            forget_constant(code, &machine->registers[i]);
    for (unsigned i = 0; i < machine->slot_count; i++)
        forget_constant(code, &machine->slots[i].value);
}

Passage flow_follow(const Knowledge *knowledge, const TypesFrame *frame, Delivery delivery)
{
    const Held received = delivery.output ? (Held){0} : delivery.pointer;
    Passage passage = {.clues = g_array_new(false, false, sizeof(Clue))};
    Code *const code = symbols_object_code(frame->object);
    g_autoptr(GHashTable) first_offsets = g_hash_table_new(NULL, NULL);
    Pursuit pursuit = {.knowledge = knowledge,
                       .passage = &passage,
                       .object = frame->object,
                       .code = code,
                       .call_address = frame->site.address,
                       .call_scope = code_locate(code, frame->site.address).scope,
                       .executions = frame->executions,
                       .first_offsets = first_offsets,
                       .is_folded = code_is_folded(code, frame->entry)};
    pursuit.wrapper = inlined_wrapper_find(pursuit.call_scope);
    Machine joined;
    Machine machine = approach(&pursuit, frame, &joined);
    for (unsigned i = 0; i < ARGUMENT_LIMIT; i++)
        passage.arguments[i] = *machine_argument(&machine, i);
    if (frame->site.is_jump) {
        passage.returned = received;
        return passage;
    }

    machine_return_from_call(&machine);
    forget_path(code, &machine, &joined);
    machine.address = frame->site.address + frame->site.length;
    machine.registers[REGISTER_RESULT] = received;
    if (delivery.output) {
        const Held place = passage.arguments[delivery.output - 1];
        pursuit.machine = &machine;
        machine_store(&machine, place, WORD_SIZE, delivery.pointer);
        steps_note_store(&pursuit, frame->site.address, place, delivery.pointer);
    }
    steps_follow(&pursuit, &machine, CALLER_BUDGET);
    if (pursuit.wrapper)
        inlined_wrapper_set_aside(&passage);
    sightings_note_lost_variable(&pursuit, frame, received);
    return passage;
}
