#include "config.h"

#include "types/machine.h"

static bool is_slot(Held place)
{
    return place.kind == HELD_STACK && !place.is_indexed;
}

Machine machine_at_entry(const Code *code, uint64_t address, const Machine *caller)
{
    const Architecture *const architecture = architecture_of(image_machine(code_image(code)));
    Machine machine = {architecture, .address = address};
    for (unsigned i = 0; caller && i < ARGUMENT_LIMIT; i++) {
        Held argument = caller->registers[architecture->arguments[i]];
        const Held referred = machine_load(caller, argument);
        const Held stack = caller->registers[architecture->stack_pointer];
        if (referred.kind == HELD_BLOCK && is_slot(stack)) {
            argument.offset -= stack.offset;
            machine_store(&machine, argument, WORD_SIZE, referred);
        } else if (argument.kind != HELD_BLOCK) {
            continue;
        }
        *machine_argument(&machine, i) = argument;
    }
    machine.source_count = caller ? caller->source_count : 0;
    machine.registers[architecture->stack_pointer] =
        (Held){HELD_STACK, .offset = -(uint64_t)architecture->pushed_by_call};
    return machine;
}

bool machine_holds_block(const Machine *machine)
{
    for (unsigned i = 0; i < machine->architecture->register_count; i++)
        if (machine->registers[i].kind == HELD_BLOCK)
            return true;
    for (unsigned i = 0; i < machine->slot_count; i++)
        if (machine->slots[i].value.kind == HELD_BLOCK)
            return true;
    return false;
}

Held machine_load(const Machine *machine, Held place)
{
    for (unsigned i = 0; is_slot(place) && i < machine->slot_count; i++)
        if (machine->slots[i].offset == place.offset)
            return machine->slots[i].value;
    return (Held){0};
}

void machine_store(Machine *machine, Held place, uint64_t size, Held value)
{
    if (!is_slot(place))
        return;
    for (unsigned i = machine->slot_count; i-- > 0;)
        if (machine->slots[i].offset + WORD_SIZE - 1 - place.offset < size + WORD_SIZE - 1)
            machine->slots[i] = machine->slots[--machine->slot_count];
    /* Half of the room is kept for the block. */
    const unsigned room = value.kind == HELD_BLOCK ? MACHINE_SLOT_LIMIT : MACHINE_SLOT_LIMIT / 2;
    const bool tells_something = held_is_pointer(value) || value.offset || value.stride;
    if (tells_something && size >= WORD_SIZE && machine->slot_count < room)
        machine->slots[machine->slot_count++] = (Slot){place.offset, value};
}

void machine_return_from_call(Machine *machine)
{
    for (unsigned i = 0; i < machine->architecture->register_count; i++)
        if (!(machine->architecture->preserved >> i & 1))
            machine->registers[i] = (Held){0};
}

void machine_forget(Machine *machine)
{
    for (unsigned i = 0; i < machine->architecture->register_count; i++)
        if (i != machine->architecture->stack_pointer &&
            (i != machine->architecture->frame_pointer || machine->registers[i].kind != HELD_STACK))
            machine->registers[i] = (Held){0};
    machine->slot_count = 0;
}
