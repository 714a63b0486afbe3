#include "symbolizer/stretches.h"

typedef struct {
    NamedPlace place;
    bool is_in_sum;
    uint64_t stub_instructions; /* of the PLT entries that it calls */
    uint64_t stub_calls;
} Spot;

typedef struct {
    uint32_t spot;
    uint32_t event;
    uint64_t cost;
} RunCost;

/* Where a stretch is in the tables below. */
typedef struct {
    const RecordStretch *record; /* NULL until it is needed */
    uint32_t first_instruction;
    uint32_t first_cost;
    uint32_t cost_count;
    uint32_t first_fixed_cost; /* in the record; or 0 */
} Stretch;

struct Stretches {
    Naming *naming;
    EventSet once_in_stubs;
    Stretch *by_number;
    TABLE(uint32_t) instructions; /* their spots */
    TABLE(RunCost) run_costs;
    TABLE(Spot) spots;
    /* The sum. Negative counts wrap around, and add up. */
    Columns costs;          /* by spot */
    TABLE(uint32_t) in_sum; /* spots */
    uint32_t taken;         /* of those */
};

/* A PLT entry reads one pointer, and jumps through it. */
static EventSet find_stub_events(const Profile *profile)
{
    const int reads = profile_find_event(profile, "Dr");
    const int jumps = profile_find_event(profile, "Bi");
    return (reads < 0 ? 0 : EVENT_BIT(reads)) | (jumps < 0 ? 0 : EVENT_BIT(jumps));
}

Stretches *stretches_new(Naming *naming)
{
    Stretches *stretches = g_new(Stretches, 1);
    *stretches = (Stretches){.naming = naming,
                             .once_in_stubs = find_stub_events(naming->profile),
                             .by_number = g_new0(Stretch, naming->raw->stretches.count + 1)};
    TABLE_INIT(stretches->instructions, 0);
    TABLE_INIT(stretches->run_costs, 0);
    TABLE_INIT(stretches->spots, sizeof(NamedPlace));
    TABLE_INIT(stretches->in_sum, 0);
    RawCursor costs = {.array = &naming->raw->stretch_costs};
    for (const RecordCost *cost; (cost = raw_next(&costs));)
        if (!stretches->by_number[cost->entry].first_fixed_cost)
            stretches->by_number[cost->entry].first_fixed_cost = costs.number;
    return stretches;
}

void stretches_free(Stretches *stretches)
{
    table_clear(&stretches->instructions.any);
    table_clear(&stretches->run_costs.any);
    table_clear(&stretches->spots.any);
    table_clear(&stretches->in_sum.any);
    columns_clear(&stretches->costs);
    g_free(stretches->by_number);
    g_free(stretches);
}

/* ---- What a run of a stretch costs, and where ---- */

static void locate_instructions(Stretches *stretches, const RecordStretch *record)
{
    Naming *naming = stretches->naming;
    uint64_t address = record->address;
    uint64_t end = 0;
    NamedPlace place = {0};
    uint32_t spot = 0;
    for (unsigned index = 0; index < record->instructions; address += record->lengths[index++]) {
        const bool is_elsewhere = address >= end;
        if (is_elsewhere)
            place = naming_locate(naming, record->object, address, &end);
        if (is_elsewhere || naming_is_by_instruction(naming))
            spot = table_intern(&stretches->spots.any,
                                &(Spot){.place = naming_add_address(naming, place, address)});
        table_append(&stretches->instructions.any, &spot);
    }
}

static void add_run_cost(Stretches *stretches, Stretch *stretch, uint32_t instruction,
                         uint32_t event, uint64_t cost)
{
    const uint32_t spot = stretches->instructions.at[stretch->first_instruction + instruction];
    RunCost *last = &stretches->run_costs.at[stretches->run_costs.count - 1];
    if (stretch->cost_count && last->spot == spot && last->event == event) {
        last->cost += cost;
        return;
    }
    table_append(&stretches->run_costs.any, &(RunCost){spot, event, cost});
    stretch->cost_count++;
}

static const Stretch *find_stretch(Stretches *stretches, uint32_t number)
{
    Stretch *stretch = &stretches->by_number[number];
    if (stretch->record)
        return stretch;
    const RawRecord *raw = stretches->naming->raw;
    stretch->record = raw_entry(&raw->stretches, number);
    stretch->first_instruction = stretches->instructions.count;
    stretch->first_cost = stretches->run_costs.count;
    locate_instructions(stretches, stretch->record);
    for (uint32_t index = 0; index < stretch->record->instructions; index++)
        add_run_cost(stretches, stretch, index, PROFILE_IR, 1);
    for (uint32_t at = stretch->first_fixed_cost; at && at <= raw->stretch_costs.count; at++) {
        const RecordCost *cost = raw_entry(&raw->stretch_costs, at);
        if (cost->entry != number)
            break;
        add_run_cost(stretches, stretch, cost->instruction,
                     stretches->naming->code_events[cost->column], cost->cost);
    }
    return stretch;
}

/* ---- The sum ---- */

static void add_cost(Stretches *stretches, uint32_t spot, uint32_t event, uint64_t cost)
{
    if (!stretches->spots.at[spot].is_in_sum)
        table_append(&stretches->in_sum.any, &spot);
    stretches->spots.at[spot].is_in_sum = true;
    columns_add(&stretches->costs, event, spot, cost);
}

void stretches_count(Stretches *stretches, const RecordCount *count)
{
    if (!count->stretch)
        return;
    const Stretch *stretch = find_stretch(stretches, count->stretch);
    const uint32_t *spots = &stretches->instructions.at[stretch->first_instruction];
    if (count->column) {
        add_cost(stretches, spots[count->instruction],
                 stretches->naming->code_events[count->column], count->count);
        return;
    }
    const RunCost *costs = &stretches->run_costs.at[stretch->first_cost];
    for (const RunCost *cost = costs; cost < costs + stretch->cost_count; cost++)
        add_cost(stretches, cost->spot, cost->event, cost->cost * count->count);
    if (stretch->record->stub_instructions) {
        Spot *caller = &stretches->spots.at[spots[stretch->record->instructions - 1]];
        caller->stub_instructions += (uint64_t)count->count * stretch->record->stub_instructions;
        caller->stub_calls += count->count;
    }
}

static uint64_t get_cost(const FewCosts *costs, uint32_t event)
{
    return costs->events & EVENT_BIT(event) ? costs->of[event] : 0;
}

static bool exceeds(const Stretches *stretches, uint32_t event, uint64_t room, uint64_t *sum)
{
    *sum = 0;
    for (uint32_t index = 1; index < stretches->in_sum.count; index++) {
        const uint64_t cost = columns_get(&stretches->costs, event, stretches->in_sum.at[index]);
        if (cost > room - *sum)
            return true;
        *sum += cost;
    }
    return false;
}

/* A call's PLT entry is counted on trust. It may have faulted, or have run after a dump. */
static void add_stub_cost(Stretches *stretches, uint32_t spot, uint32_t event, uint64_t expected,
                          FewCosts *room)
{
    const uint64_t cost = MIN(expected, get_cost(room, event));
    columns_add(&stretches->costs, event, spot, cost);
    few_costs_add(room, event, -cost);
}

static void add_stubs(Stretches *stretches, FewCosts *room)
{
    for (uint32_t index = 1; index < stretches->in_sum.count; index++) {
        const uint32_t id = stretches->in_sum.at[index];
        const Spot *spot = &stretches->spots.at[id];
        if (!spot->stub_calls)
            continue;
        add_stub_cost(stretches, id, PROFILE_IR, spot->stub_instructions, room);
        EVENT_FOR_EACH (event, stretches->once_in_stubs)
            add_stub_cost(stretches, id, event, spot->stub_calls, room);
    }
}

bool stretches_cover(Stretches *stretches, FewCosts *costs)
{
    uint64_t sums[PROFILE_EVENT_LIMIT];
    EVENT_FOR_EACH (event, stretches->costs.events) {
        if (!exceeds(stretches, event, get_cost(costs, event), &sums[event]))
            continue;
        NamedPlace place;
        FewCosts forgotten;
        while (stretches_take_place(stretches, &place, &forgotten)) {
        }
        return false;
    }
    EVENT_FOR_EACH (event, stretches->costs.events)
        few_costs_add(costs, event, -sums[event]);
    add_stubs(stretches, costs);
    return true;
}

bool stretches_take_place(Stretches *stretches, NamedPlace *place, FewCosts *costs)
{
    costs->events = 0;
    while (!costs->events && ++stretches->taken < stretches->in_sum.count) {
        const uint32_t id = stretches->in_sum.at[stretches->taken];
        *place = stretches->spots.at[id].place;
        stretches->spots.at[id] = (Spot){.place = *place};
        EVENT_FOR_EACH (event, stretches->costs.events) {
            const uint64_t cost = columns_get(&stretches->costs, event, id);
            few_costs_add(costs, event, cost);
            columns_add(&stretches->costs, event, id, -cost);
        }
    }
    if (!costs->events) {
        stretches->in_sum.count = 1;
        stretches->taken = 0;
    }
    return costs->events;
}
