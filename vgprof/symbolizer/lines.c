#include "symbolizer/lines.h"

/* What one of the record's functions ran at one place. Negative counts wrap around, and add up. */
typedef struct {
    uint32_t function;
    NamedPlace place;
    uint64_t instructions;
} Count;

static void count_stretch(Naming *naming, Table *counts, const RecordStretch *stretch)
{
    const uint32_t object = naming->raw->functions.at[stretch->function].record->object;
    uint64_t address = stretch->address;
    uint64_t end = 0;
    Count *count = NULL;
    for (unsigned index = 0; index < stretch->instructions; index++) {
        if (address >= end) {
            const Count key = {stretch->function, naming_locate(naming, object, address, &end), 0};
            count = table_row(counts, table_intern(counts, &key));
        }
        count->instructions += (uint64_t)stretch->count;
        address += stretch->lengths[index];
    }
    if (count)
        count->instructions += (uint64_t)stretch->count * stretch->stub_instructions;
}

/* What the stretches say of one function. */
typedef struct {
    uint64_t instructions;
    bool contradicts_tree;
} Coverage;

static Coverage *find_coverage(const Naming *naming, const Table *counts, const TreeUse *uses)
{
    Coverage *coverage = g_new0(Coverage, naming->raw->functions.count);
    for (uint32_t id = 1; id < counts->count; id++) {
        const Count *count = table_row(counts, id);
        Coverage *covered = &coverage[count->function];
        if (count->instructions > uses[count->function].instructions - covered->instructions)
            covered->contradicts_tree = true;
        else
            covered->instructions += count->instructions;
    }
    return coverage;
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

static void add_line(const Naming *naming, const Count *count)
{
    Profile *profile = naming->profile;
    const ProfileLine line = {
        .scope = intern_scope(naming, naming->functions[count->function].id, count->place.inlined),
        .location = count->place.location,
        .process = NAMING_PROCESS,
    };
    const uint32_t id = table_intern(&profile->lines.any, &line);
    profile->lines.at[id].instructions += count->instructions;
}

static void move_to_inlined_frame(Naming *naming, uint32_t host, const Count *count)
{
    const uint32_t frame = naming_enter_inlined(naming, host, count->place.inlined);
    naming->profile->contexts.at[host].instructions -= count->instructions;
    naming->profile->contexts.at[frame].instructions += count->instructions;
}

static void add_uncovered(const Naming *naming, const Coverage *coverage, const TreeUse *uses)
{
    Profile *profile = naming->profile;
    const char *contradicted = NULL;
    for (uint32_t id = 1; id < naming->raw->functions.count; id++) {
        const ProfileFunction *function = &profile->functions.at[naming->functions[id].id];
        Count rest = {.function = id, .instructions = uses[id].instructions};
        if (!coverage[id].contradicts_tree)
            rest.instructions -= coverage[id].instructions;
        else if (rest.instructions)
            contradicted = function->name;
        if (rest.instructions) {
            rest.place.location = profile_intern_location(profile, function->file, 0);
            add_line(naming, &rest);
        }
    }
    if (contradicted)
        profile_add_note(profile,
                         "The lines of some functions, such as %s, are unknown: their counts "
                         "do not agree with the call tree.",
                         contradicted);
}

void lines_add(Naming *naming, const TreeUse *uses)
{
    g_auto(Table) counts;
    table_init(&counts, sizeof(Count), offsetof(Count, place) + sizeof(NamedPlace));
    RawCursor stretches = {.array = &naming->raw->stretches};
    for (const RecordStretch *stretch; (stretch = raw_next(&stretches));)
        if (stretch->count)
            count_stretch(naming, &counts, stretch);
    table_drop_index(&counts);

    g_autofree Coverage *coverage = find_coverage(naming, &counts, uses);
    for (uint32_t id = 1; id < counts.count; id++) {
        const Count *count = table_row(&counts, id);
        if (!count->instructions || coverage[count->function].contradicts_tree)
            continue;
        add_line(naming, count);
        if (uses[count->function].context)
            move_to_inlined_frame(naming, uses[count->function].context, count);
    }
    add_uncovered(naming, coverage, uses);
}
