#include "tool/calls/stretch.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/feature.h"
#include "tool/base/limit.h"
#include "tool/base/recorder.h"
#include "tool/base/vector.h"
#include "tool/calls/clock.h"
#include "tool/calls/tree.h"
#include "tool/core/reservation.h"

typedef struct CostCounter {
    struct CostCounter *next;
    Long cost;
    UChar instruction;
    UChar column;
} CostCounter;

typedef struct {
    VgHashNode link; /* keyed by the address at run time */
    Stretch stretch;
    Addr bias;
    UInt object;
    UInt id;
    CostCounter *cost_counters;
    Bool is_in_stub;
    StretchShape shape; /* stored only as far as its last length */
} Entry;

enum { STRETCH_LIMIT = 1 << 24 };

UWord stretch_running;
UWord stretch_stub_caller;

static VgHashTable *by_address;
static Vector entries; /* const Entry *, by id - 1 */
/* Side by side, so that a loop's counters share a cache line. */
static Reservation counters;
static Vector counted; /* const Entry *, by counter */

static const Entry *entry_of(const Stretch *stretch)
{
    return (const Entry *)((const UChar *)stretch - offsetof(Entry, stretch));
}

static SizeT size_of(const StretchShape *shape)
{
    return offsetof(StretchShape, lengths) + shape->instructions;
}

static SizeT fixed_size_of(const StretchShape *shape)
{
    return shape->fixed_cost_count * sizeof(FixedCost);
}

static Word compare_entries(const void *left, const void *right)
{
    const Entry *const a = left;
    const Entry *const b = right;
    return a->bias != b->bias || a->object != b->object ||
           a->shape.instructions != b->shape.instructions ||
           a->shape.stub_instructions != b->shape.stub_instructions ||
           a->shape.fixed_cost_count != b->shape.fixed_cost_count ||
           VG_(memcmp)(a->shape.lengths, b->shape.lengths, a->shape.instructions) != 0 ||
           VG_(memcmp)(a->shape.fixed_costs, b->shape.fixed_costs, fixed_size_of(&a->shape)) != 0;
}

static void add_counter(Entry *entry, UInt function)
{
    entry->stretch.function = function;
    entry->stretch.counter = (Long *)counters.start + counted.count;
    *VECTOR_REACH(&counted, const Entry *, counted.count) = entry;
    reservation_commit(&counters, counted.count * sizeof(Long));
}

Stretch *stretch_intern(const Place *place, const StretchShape *shape)
{
    const Entry wanted = {.link.key = place->address,
                          .bias = place->bias,
                          .object = place->object ? place->object->id : 0,
                          .id = entries.count + 1,
                          .is_in_stub = place_is_stub(place),
                          .shape = *shape};
    Entry *entry = VG_(HT_gen_lookup)(by_address, &wanted, compare_entries);
    if (entry)
        return &entry->stretch;
    if (wanted.id == limit_lowered(STRETCH_LIMIT))
        limit_reached("blocks of code", wanted.id);
    const SizeT size = offsetof(Entry, shape) + size_of(shape);
    entry = VG_(perm_malloc)(size + fixed_size_of(shape), _Alignof(Entry));
    VG_(memcpy)(entry, &wanted, size);
    entry->shape.fixed_costs =
        VG_(memcpy)((UChar *)entry + size, shape->fixed_costs, fixed_size_of(shape));
    if (object_has_dwarf(place->object) && place->part && !place_is_stub(place))
        add_counter(entry, code_function(place));
    *VECTOR_REACH(&entries, const Entry *, entries.count) = entry;
    VG_(HT_add_node)(by_address, entry);
    return &entry->stretch;
}

UInt stretch_id(const Stretch *stretch)
{
    return entry_of(stretch)->id;
}

InstructionRef stretch_first_instruction(const Stretch *stretch)
{
    return entry_of(stretch)->id * RECORD_STRETCH_LIMIT;
}

static Entry *entry_with(InstructionRef instruction)
{
    return *VECTOR_AT(&entries, Entry *, instruction / RECORD_STRETCH_LIMIT - 1);
}

Bool stretch_is_in_stub(InstructionRef instruction)
{
    return entry_with(instruction)->is_in_stub;
}

Long *stretch_counter_for(InstructionRef instruction, Column column)
{
    Entry *const entry = entry_with(instruction);
    if (!entry->stretch.counter)
        return NULL;
    const UInt index = instruction % RECORD_STRETCH_LIMIT;
    CostCounter *counter = entry->cost_counters;
    while (counter && (counter->instruction != index || counter->column != column))
        counter = counter->next;
    if (!counter) {
        counter = VG_(perm_malloc)(sizeof *counter, _Alignof(CostCounter));
        *counter = (CostCounter){entry->cost_counters, 0, index, column};
        entry->cost_counters = counter;
    }
    return &counter->cost;
}

void stretch_charge(InstructionRef instruction, Column column)
{
    column_add(tree_running(), column, 1);
    if (stretch_is_in_stub(instruction)) {
        instruction = stretch_stub_caller;
        if (!instruction ||
            entry_with(instruction)->stretch.function != code_host(tree_running()->function))
            return;
    }
    Long *const counter = stretch_counter_for(instruction, column);
    if (counter)
        ++*counter;
}

/* The part of the stretch from the instruction at `address`; empty if there is none. */
static StretchShape tail_from(const Entry *entry, Addr address)
{
    const StretchShape *const whole = &entry->shape;
    StretchShape tail = {0};
    UInt skipped = 0;
    Addr at = entry->link.key;
    while (at < address && skipped < whole->instructions)
        at += whole->lengths[skipped++];
    if (at == address) {
        tail.instructions = whole->instructions - skipped;
        tail.stub_instructions = whole->stub_instructions;
        VG_(memcpy)(tail.lengths, whole->lengths + skipped, tail.instructions);
        static Vector costs; /* FixedCost */
        costs.count = 0;
        for (UInt i = 0; i < whole->fixed_cost_count; i++)
            if (whole->fixed_costs[i].instruction >= skipped)
                *VECTOR_REACH(&costs, FixedCost, costs.count) = (FixedCost){
                    whole->fixed_costs[i].instruction - skipped, whole->fixed_costs[i].column};
        tail.fixed_costs = costs.items;
        tail.fixed_cost_count = costs.count;
    }
    return tail;
}

void stretch_interrupt(Addr address, void (*prepare)(Stretch *stretch))
{
    if (!stretch_running)
        return;
    const StretchShape tail =
        tail_from(*VECTOR_AT(&entries, const Entry *, stretch_running - 1), address);
    stretch_running = 0;
    if (!tail.instructions)
        return;
    clock_take_back(tail.instructions);
    const Place place = code_locate(address);
    Stretch *const stretch = stretch_intern(&place, &tail);
    prepare(stretch);
    if (stretch->counter && clock_is_counting())
        --*stretch->counter;
    for (UInt i = 0; i < tail.fixed_cost_count && clock_is_counting(); i++)
        column_add(tree_running(), tail.fixed_costs[i].column, -1);
}

void stretch_visit_code(UInt function, void (*visit)(Addr start, SizeT size))
{
    Place part = {0};
    for (UInt i = 0; i < counted.count; i++) {
        const Entry *const entry = *VECTOR_AT(&counted, const Entry *, i);
        if (entry->stretch.function == function &&
            entry->link.key - part.start >= part.end - part.start) {
            part = code_locate(entry->link.key);
            visit(part.start, part.end - part.start);
        }
    }
}

static UInt recorded_count; /* of the stretches in this dump */

static void record_cost(UInt instruction, Column column, Long cost)
{
    if (cost)
        recorder_add_item(RECORD_STRETCH_COSTS,
                          &(RecordCost){recorded_count, column, instruction, cost},
                          sizeof(RecordCost));
}

void stretch_record(const Stretch *stretch, UInt function, Long count)
{
    const Entry *const entry = entry_of(stretch);
    RecordStretch record = {
        .address = entry->link.key - entry->bias,
        .count = count,
        .function = function,
        .instructions = entry->shape.instructions,
        .stub_instructions = entry->shape.stub_instructions,
    };
    VG_(memcpy)(record.lengths, entry->shape.lengths, entry->shape.instructions);
    recorder_add_item(RECORD_STRETCHES, &record, sizeof record);
    recorded_count++;
    for (UInt i = 0; i < entry->shape.fixed_cost_count; i++)
        record_cost(entry->shape.fixed_costs[i].instruction, entry->shape.fixed_costs[i].column,
                    count);
}

static void record(void)
{
    for (UInt i = 0; i < counted.count; i++) {
        const Long count = ((const Long *)counters.start)[i];
        const Entry *const entry = *VECTOR_AT(&counted, const Entry *, i);
        if (count || entry->cost_counters)
            stretch_record(&entry->stretch, entry->stretch.function, count);
        for (const CostCounter *counter = entry->cost_counters; counter; counter = counter->next)
            record_cost(counter->instruction, counter->column, counter->cost);
    }
}

static void zero(void)
{
    VG_(memset)(counters.start, 0, counted.count * sizeof(Long));
    recorded_count = 0;
    for (UInt i = 0; i < counted.count && column_bytes_per_context(); i++)
        for (CostCounter *counter = (*VECTOR_AT(&counted, Entry *, i))->cost_counters; counter;
             counter = counter->next)
            counter->cost = 0;
}

void stretch_init(void)
{
    static const Feature feature = {.record = record, .zero = zero};
    feature_register(&feature);
    by_address = VG_(HT_construct)("vgprof.stretch");
    counters = reservation_new(STRETCH_LIMIT * sizeof(Long), False);
}
