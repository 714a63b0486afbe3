#include "tool/calls/stretch.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/address_index.h"
#include "tool/base/feature.h"
#include "tool/base/inlining.h"
#include "tool/base/limit.h"
#include "tool/base/recorder.h"
#include "tool/base/vector.h"
#include "tool/calls/clock.h"
#include "tool/calls/counter.h"
#include "tool/calls/tree.h"

/* Most instructions never miss, so these are made when they are first needed. */
typedef struct CostCounter {
    struct CostCounter *next;
    UInt counter;
    UChar instruction;
    UChar column;
} CostCounter;

typedef struct {
    Addr address; /* at run time */
    Stretch stretch;
    UInt object;
    Addr bias;
    CostCounter *cost_counters;
    UInt number; /* in the raw record, or 0 if that has no count of it yet */
    Bool is_in_stub;
    StretchShape shape; /* stored only as far as its last length */
} Entry;

enum { STRETCH_LIMIT = 1 << 24 };

UWord stretch_running;
UWord stretch_stub_caller;

static AddressIndex by_address;
static Vector entries;  /* Entry *, by id - 1 */
static Vector numbered; /* Entry *, by number - 1 */

static Entry *entry_numbered(UInt id)
{
    return *VECTOR_AT(&entries, Entry *, id - 1);
}

static SizeT fixed_size_of(const StretchShape *shape)
{
    return shape->fixed_cost_count * sizeof(FixedCost);
}

static Bool is_same_shape(const StretchShape *a, const StretchShape *b)
{
    return a->instructions == b->instructions && a->stub_instructions == b->stub_instructions &&
           a->fixed_cost_count == b->fixed_cost_count &&
           VG_(memcmp)(a->lengths, b->lengths, a->instructions) == 0 &&
           VG_(memcmp)(a->fixed_costs, b->fixed_costs, fixed_size_of(a)) == 0;
}

const Stretch *stretch_intern(const Place *place, const StretchShape *shape)
{
    const Entry wanted = {.address = place->address,
                          .stretch.id = entries.count + 1,
                          .bias = place->bias,
                          .object = place->object ? place->object->id : 0,
                          .is_in_stub = place_is_stub(place),
                          .shape = *shape};
    ADDRESS_INDEX_FOR_EACH (id, &by_address, wanted.address) {
        const Entry *const known = entry_numbered(id);
        if (known->address == wanted.address && known->bias == wanted.bias &&
            known->object == wanted.object && is_same_shape(&known->shape, shape))
            return &known->stretch;
    }
    if (wanted.stretch.id == limit_lowered(STRETCH_LIMIT))
        limit_reached("blocks of code", wanted.stretch.id);
    const SizeT size = offsetof(Entry, shape.lengths) + shape->instructions;
    Entry *const entry = VG_(perm_malloc)(size + fixed_size_of(shape), _Alignof(Entry));
    VG_(memcpy)(entry, &wanted, size);
    entry->shape.fixed_costs =
        VG_(memcpy)((UChar *)entry + size, shape->fixed_costs, fixed_size_of(shape));
    *VECTOR_REACH(&entries, Entry *, entries.count) = entry;
    address_index_add(&by_address, wanted.address, wanted.stretch.id);

    Stretch *const stretch = &entry->stretch;
    if (counter_counts_in(place->object) && !place_is_gap(place) && !place_is_stub(place)) {
        stretch->function = code_function(place);
        stretch->counter = counter_new(stretch->function, (CounterMeaning){.stretch = stretch->id});
    }
    return stretch;
}

/* ---- Costs that are not fixed ---- */

static Entry *entry_with(InstructionRef instruction)
{
    return entry_numbered(instruction / RECORD_STRETCH_LIMIT);
}

const Stretch *stretch_with(InstructionRef instruction)
{
    return &entry_with(instruction)->stretch;
}

Bool stretch_is_in_stub(InstructionRef instruction)
{
    return entry_with(instruction)->is_in_stub;
}

UInt stretch_counter_for(InstructionRef instruction, Column column)
{
    Entry *const entry = entry_with(instruction);
    const UInt index = instruction % RECORD_STRETCH_LIMIT;
    CostCounter *known = entry->cost_counters;
    while (known && (known->instruction != index || known->column != column))
        known = known->next;
    if (!known) {
        const CounterMeaning meaning = {entry->stretch.id, column, index};
        known = VG_(perm_malloc)(sizeof *known, _Alignof(CostCounter));
        *known = (CostCounter){entry->cost_counters, counter_new(entry->stretch.function, meaning),
                               index, column};
        entry->cost_counters = known;
    }
    return known->counter;
}

/* Misses come again and again at the same instructions. */
typedef struct {
    InstructionRef instruction;
    Column column;
    UInt function;
    UInt counter;
} RecentCharge;

enum { RECENT_CHARGE_BITS = 11 };

OUT_OF_LINE static RecentCharge look_up_charge(InstructionRef instruction, Column column)
{
    const UInt function = stretch_with(instruction)->function;
    return (RecentCharge){instruction, column, function,
                          function ? stretch_counter_for(instruction, column) : 0};
}

void stretch_charge(InstructionRef instruction, Column column)
{
    static RecentCharge recent[1 << RECENT_CHARGE_BITS];
    RecentCharge *const charge =
        &recent[(instruction * 0x9E3779B1 + column * 0x85EBCA6B) >> (32 - RECENT_CHARGE_BITS)];
    if (UNLIKELY(charge->instruction != instruction || charge->column != column)) {
        const Bool is_callers = stretch_is_in_stub(instruction) && stretch_stub_caller;
        *charge = look_up_charge(is_callers ? stretch_stub_caller : instruction, column);
    }
    column_add(tree_running(), column, 1);
    if (charge->function)
        counter_add(tree_running(), charge->function, charge->counter, 1);
}

/* ---- Faults ---- */

/* The part of the stretch from the instruction at `address`; empty if there is none. */
static StretchShape tail_from(const Entry *entry, Addr address)
{
    static Vector costs; /* FixedCost */
    const StretchShape *const whole = &entry->shape;
    UInt skipped = 0;
    Addr at = entry->address;
    while (at < address && skipped < whole->instructions)
        at += whole->lengths[skipped++];
    if (at != address)
        return (StretchShape){0};

    costs.count = 0;
    for (UInt i = 0; i < whole->fixed_cost_count; i++) {
        const FixedCost cost = whole->fixed_costs[i];
        if (cost.instruction >= skipped)
            *VECTOR_REACH(&costs, FixedCost, costs.count) =
                (FixedCost){cost.instruction - skipped, cost.column};
    }
    StretchShape tail = {.fixed_costs = costs.items,
                         .fixed_cost_count = costs.count,
                         .instructions = whole->instructions - skipped,
                         .stub_instructions = whole->stub_instructions};
    VG_(memcpy)(tail.lengths, whole->lengths + skipped, tail.instructions);
    return tail;
}

void stretch_recount(UInt id, Addr address, Int runs)
{
    const StretchShape tail = tail_from(entry_numbered(id), address);
    if (!tail.instructions)
        return;
    clock_adjust(runs * tail.instructions);
    if (!clock_is_counting())
        return;
    const Place place = code_locate(address);
    const Stretch *const stretch = stretch_intern(&place, &tail);
    if (stretch->function)
        counter_add(tree_running(), stretch->function, stretch->counter, runs);
    for (UInt i = 0; i < tail.fixed_cost_count; i++)
        column_add(tree_running(), tail.fixed_costs[i].column, runs);
}

void stretch_interrupt(Addr address)
{
    if (stretch_running)
        stretch_recount(stretch_running, address, -1);
    stretch_running = 0;
}

/* ---- Recording ---- */

/* The record describes only the stretches that ran since the last dump. */
static UInt number_stretch(UInt id)
{
    Entry *const entry = entry_numbered(id);
    if (!entry->number) {
        *VECTOR_REACH(&numbered, Entry *, numbered.count) = entry;
        entry->number = numbered.count;
    }
    return entry->number;
}

static void record_stretch(const Entry *entry)
{
    RecordStretch record = {
        .address = entry->address - entry->bias,
        .object = entry->object,
        .instructions = entry->shape.instructions,
        .stub_instructions = entry->shape.stub_instructions,
    };
    VG_(memcpy)(record.lengths, entry->shape.lengths, entry->shape.instructions);
    recorder_add_item(RECORD_STRETCHES, &record, sizeof record);
}

static void record_fixed_costs(const Entry *entry)
{
    for (UInt i = 0; i < entry->shape.fixed_cost_count; i++) {
        const FixedCost cost = entry->shape.fixed_costs[i];
        const RecordCost record = {entry->number, cost.column, cost.instruction, 1};
        recorder_add_item(RECORD_STRETCH_COSTS, &record, sizeof record);
    }
}

static void record(void)
{
    for (UInt i = 0; i < numbered.count; i++)
        record_stretch(*VECTOR_AT(&numbered, const Entry *, i));
    for (UInt i = 0; i < numbered.count; i++)
        record_fixed_costs(*VECTOR_AT(&numbered, const Entry *, i));
}

static void zero(void)
{
    while (numbered.count)
        (*VECTOR_AT(&numbered, Entry *, --numbered.count))->number = 0;
}

void stretch_init(void)
{
    static const Feature feature = {.record = record, .zero = zero};
    feature_register(&feature);
    address_index_init(&by_address);
    counter_init(number_stretch);
}
