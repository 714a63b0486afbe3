#include "symbolizer/lines.h"

/* A place in one of the record's functions. */
typedef struct {
    uint32_t function;
    NamedPlace place;
} Spot;

/* What ran at each. Negative counts wrap around, and add up. */
typedef struct {
    TABLE(Spot) spots;
    Columns costs;
    Columns in_stubs; /* the costs of the PLT entries that it calls */
    EventSet once_in_stubs;
} Counts;

/* The spot of an address, which holds up to the address `end`. */
static uint32_t find_spot(Naming *naming, Counts *counts, uint32_t function, uint64_t address,
                          uint64_t *end)
{
    const uint32_t object = naming->raw->functions.at[function].record->object;
    const Spot key = {function, naming_locate(naming, object, address, end)};
    return table_intern(&counts->spots.any, &key);
}

static void count_stretch(Naming *naming, Counts *counts, const RecordStretch *stretch)
{
    uint64_t address = stretch->address;
    uint64_t end = 0;
    uint32_t spot = 0;
    for (unsigned index = 0; index < stretch->instructions; index++) {
        if (address >= end)
            spot = find_spot(naming, counts, stretch->function, address, &end);
        columns_add(&counts->costs, PROFILE_IR, spot, stretch->count);
        address += stretch->lengths[index];
    }
    if (!spot || !stretch->stub_instructions)
        return;
    columns_add(&counts->in_stubs, PROFILE_IR, spot,
                (uint64_t)stretch->count * stretch->stub_instructions);
    EVENT_FOR_EACH (event, counts->once_in_stubs)
        columns_add(&counts->in_stubs, event, spot, stretch->count);
}

static void count_cost(Naming *naming, Counts *counts, const RecordCost *cost)
{
    const RecordStretch *stretch = raw_entry(&naming->raw->stretches, cost->entry);
    uint64_t address = stretch->address;
    for (unsigned index = 0; index < cost->instruction; index++)
        address += stretch->lengths[index];
    uint64_t end;
    columns_add(&counts->costs, naming->code_events[cost->column],
                find_spot(naming, counts, stretch->function, address, &end), cost->cost);
}

/* What the stretches say of each function. */
typedef struct {
    Columns costs;
    bool *contradicts_tree;
} Coverage;

static void find_coverage(Coverage *coverage, const Counts *counts, const TreeUses *uses)
{
    EVENT_FOR_EACH (event, counts->costs.events) {
        for (uint32_t id = 1; id < counts->spots.count; id++) {
            const uint32_t function = counts->spots.at[id].function;
            const uint64_t cost = columns_get(&counts->costs, event, id);
            if (cost > columns_get(&uses->costs, event, function) -
                           columns_get(&coverage->costs, event, function))
                coverage->contradicts_tree[function] = true;
            else
                columns_add(&coverage->costs, event, function, cost);
        }
    }
}

/* A call's PLT entry is counted on trust. It may have faulted, or have run after a dump. */
static void add_stubs(Counts *counts, Coverage *coverage, const TreeUses *uses)
{
    EVENT_FOR_EACH (event, counts->in_stubs.events)
        for (uint32_t id = 1; id < counts->spots.count; id++) {
            const uint32_t function = counts->spots.at[id].function;
            const uint64_t expected = columns_get(&counts->in_stubs, event, id);
            const uint64_t room = columns_get(&uses->costs, event, function) -
                                  columns_get(&coverage->costs, event, function);
            columns_add(&counts->costs, event, id, MIN(expected, room));
            columns_add(&coverage->costs, event, function, MIN(expected, room));
        }
}

static uint32_t intern_scope(const Naming *naming, uint32_t host, uint32_t inlined)
{
    ProfileScope scope = {.function = host};
    if (inlined) {
        const NamedInline *call = &naming->inlines.at[inlined];
        scope = (ProfileScope){intern_scope(naming, host, call->called.inlined), call->function,
                               call->called.location};
    }
    return table_intern(&naming->profile->scopes.any, &scope);
}

static uint32_t intern_line(const Naming *naming, const Spot *spot)
{
    const ProfileLine line = {
        .scope = intern_scope(naming, naming->functions[spot->function].id, spot->place.inlined),
        .location = spot->place.location,
        .process = NAMING_PROCESS,
    };
    return table_intern(&naming->profile->lines.any, &line);
}

static void move_to_inlined_frame(Naming *naming, uint32_t host, const Counts *counts,
                                  uint32_t spot)
{
    const uint32_t frame = naming_enter_inlined(naming, host, counts->spots.at[spot].place.inlined);
    EVENT_FOR_EACH (event, counts->costs.events) {
        const uint64_t cost = columns_get(&counts->costs, event, spot);
        columns_add(&naming->profile->context_costs, event, host, -cost);
        columns_add(&naming->profile->context_costs, event, frame, cost);
    }
}

static void add_uncovered(const Naming *naming, const Coverage *coverage, const TreeUses *uses)
{
    Profile *profile = naming->profile;
    const char *contradicted = NULL;
    for (uint32_t id = 1; id < naming->raw->functions.count; id++) {
        const ProfileFunction *function = &profile->functions.at[naming->functions[id].id];
        EVENT_FOR_EACH (event, uses->costs.events) {
            uint64_t rest = columns_get(&uses->costs, event, id);
            if (!coverage->contradicts_tree[id])
                rest -= columns_get(&coverage->costs, event, id);
            else if (rest)
                contradicted = function->name;
            if (!rest)
                continue;
            const Spot spot = {id,
                               {.location = profile_intern_location(profile, function->file, 0)}};
            columns_add(&profile->line_costs, event, intern_line(naming, &spot), rest);
        }
    }
    if (contradicted)
        profile_add_note(profile,
                         "The lines of some functions, such as %s, are unknown: their counts "
                         "do not agree with the call tree.",
                         contradicted);
}

/* A PLT entry reads one pointer, and jumps through it. */
static EventSet find_stub_events(const Profile *profile)
{
    const int reads = profile_find_event(profile, "Dr");
    const int jumps = profile_find_event(profile, "Bi");
    return (reads < 0 ? 0 : EVENT_BIT(reads)) | (jumps < 0 ? 0 : EVENT_BIT(jumps));
}

void lines_add(Naming *naming, const TreeUses *uses)
{
    Counts counts = {.once_in_stubs = find_stub_events(naming->profile)};
    TABLE_INIT(counts.spots, sizeof(Spot));
    RawCursor costs = {.array = &naming->raw->stretch_costs};
    for (const RecordCost *cost; (cost = raw_next(&costs));)
        count_cost(naming, &counts, cost);
    RawCursor stretches = {.array = &naming->raw->stretches};
    for (const RecordStretch *stretch; (stretch = raw_next(&stretches));)
        if (stretch->count)
            count_stretch(naming, &counts, stretch);
    table_drop_index(&counts.spots.any);

    g_autofree bool *contradicts_tree = g_new0(bool, naming->raw->functions.count);
    Coverage coverage = {.contradicts_tree = contradicts_tree};
    find_coverage(&coverage, &counts, uses);
    add_stubs(&counts, &coverage, uses);
    for (uint32_t id = 1; id < counts.spots.count; id++) {
        const Spot *spot = &counts.spots.at[id];
        if (!columns_has_costs(&counts.costs, id) || contradicts_tree[spot->function])
            continue;
        columns_add_row(&naming->profile->line_costs, intern_line(naming, spot), &counts.costs, id);
        if (uses->contexts[spot->function])
            move_to_inlined_frame(naming, uses->contexts[spot->function], &counts, id);
    }
    add_uncovered(naming, &coverage, uses);
    columns_clear(&coverage.costs);
    columns_clear(&counts.costs);
    columns_clear(&counts.in_stubs);
    table_clear(&counts.spots.any);
}
