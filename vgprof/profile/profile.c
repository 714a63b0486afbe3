/* Making a profile and adding to it. */
#include "profile/profile.h"

#include <string.h>

G_DEFINE_QUARK(vgprof_profile_error, profile_error)

const char *const profile_rep_cost_names[PROFILE_REP_COSTS] = {
    [PROFILE_REP_BY_ITERATION] = "iteration",
    [PROFILE_REP_BY_VECTOR] = "vector",
    [PROFILE_REP_MIXED] = "mixed",
};

#define KEY_THROUGH(Row, last) (offsetof(Row, last) + sizeof(((Row *)NULL)->last))

#define ALL_TABLES(profile)                                                                        \
    {                                                                                              \
        &(profile)->files.any, &(profile)->types.any, &(profile)->evidences.any,                   \
            &(profile)->notes.any, &(profile)->objects.any, &(profile)->locations.any,             \
            &(profile)->functions.any, &(profile)->processes.any, &(profile)->threads.any,         \
            &(profile)->timeline.any, &(profile)->slices.any, &(profile)->contexts.any,            \
            &(profile)->recursions.any, &(profile)->scopes.any, &(profile)->lines.any,             \
            &(profile)->jumps.any, &(profile)->caches.any, &(profile)->heap.any,                   \
            &(profile)->holder_trees.any, &(profile)->holders.any, &(profile)->fields.any,         \
            &(profile)->accesses.any                                                               \
    }

bool profile_refuse(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (error && !*error)
        *error = g_error_new_valist(PROFILE_ERROR, PROFILE_ERROR_INPUT, format, arguments);
    va_end(arguments);
    return false;
}

Profile *profile_new(void)
{
    Profile *profile = g_new0(Profile, 1);
    memcpy(profile->events, event_table, PROFILE_STANDARD_EVENTS * sizeof *event_table);
    profile->event_count = PROFILE_STANDARD_EVENTS;
    profile->text = g_string_chunk_new(1 << 16);

    TABLE_INIT(profile->files, sizeof(char *));
    TABLE_INIT(profile->types, sizeof(char *));
    TABLE_INIT(profile->evidences, sizeof(char *));
    TABLE_INIT(profile->notes, sizeof(char *));
    TABLE_INIT(profile->objects, KEY_THROUGH(ProfileObject, path));
    TABLE_INIT(profile->locations, KEY_THROUGH(ProfileLocation, address));
    TABLE_INIT(profile->functions, KEY_THROUGH(ProfileFunction, twin));
    TABLE_INIT(profile->processes, KEY_THROUGH(ProfileProcess, identity));
    TABLE_INIT(profile->threads, KEY_THROUGH(ProfileThread, name));
    TABLE_INIT(profile->timeline, KEY_THROUGH(ProfileSample, process));
    TABLE_INIT(profile->slices, KEY_THROUGH(ProfileSlice, type));
    TABLE_INIT(profile->contexts, KEY_THROUGH(ProfileContext, kind));
    profile->contexts.any.is_tree = true;
    TABLE_INIT(profile->recursions, KEY_THROUGH(ProfileRecursion, location));
    TABLE_INIT(profile->scopes, KEY_THROUGH(ProfileScope, location));
    TABLE_INIT(profile->lines, KEY_THROUGH(ProfileLine, context));
    TABLE_INIT(profile->jumps, KEY_THROUGH(ProfileJump, is_conditional));
    TABLE_INIT(profile->caches, 0);
    TABLE_INIT(profile->heap, KEY_THROUGH(ProfileHeapRow, is_resize));
    TABLE_INIT(profile->fields, sizeof(ProfileField));
    TABLE_INIT(profile->accesses, KEY_THROUGH(ProfileAccess, size_class));
    TABLE_INIT(profile->holder_trees, KEY_THROUGH(ProfileHolderTree, kind));
    TABLE_INIT(profile->holders, KEY_THROUGH(ProfileHolder, flags));
    return profile;
}

void profile_free(Profile *profile)
{
    if (!profile)
        return;
    Table *tables[] = ALL_TABLES(profile);
    for (size_t index = 0; index < G_N_ELEMENTS(tables); index++)
        table_clear(tables[index]);
    columns_clear(&profile->context_costs);
    columns_clear(&profile->line_costs);
    columns_clear(&profile->heap_costs);
    columns_clear(&profile->access_costs);
    profile_flat_free(profile->flat);
    g_string_chunk_free(profile->text);
    g_free(profile);
}

void profile_drop_indexes(Profile *profile)
{
    Table *tables[] = ALL_TABLES(profile);
    for (size_t index = 0; index < G_N_ELEMENTS(tables); index++)
        table_drop_index(tables[index]);
}

/* Makes the profile own the text at `offset` in each row. */
static void adopt_texts(Profile *profile, Table *table, size_t offset)
{
    for (uint32_t id = 1; id < table->count; id++) {
        const char **text = (const char **)((char *)table_row(table, id) + offset);
        *text = profile_intern_text(profile, *text);
    }
}

Profile *profile_new_like(const Profile *source)
{
    Profile *profile = profile_new();
    profile->rep_cost = source->rep_cost;
    profile->event_count = source->event_count;
    for (uint32_t event = 0; event < source->event_count; event++) {
        ProfileEvent *copy = &profile->events[event];
        *copy = source->events[event];
        copy->name = profile_intern_text(profile, copy->name);
        copy->label = profile_intern_text(profile, copy->label);
        copy->description = profile_intern_text(profile, copy->description);
    }

#define COPY(table) table_copy(&profile->table.any, &source->table.any)
#define COPY_WITH_TEXT(table, offset)                                                              \
    (COPY(table), adopt_texts(profile, &profile->table.any, offset))
    COPY_WITH_TEXT(files, 0);
    COPY_WITH_TEXT(types, 0);
    COPY_WITH_TEXT(evidences, 0);
    COPY_WITH_TEXT(notes, 0);
    COPY_WITH_TEXT(objects, offsetof(ProfileObject, path));
    COPY_WITH_TEXT(functions, offsetof(ProfileFunction, name));
    COPY_WITH_TEXT(threads, offsetof(ProfileThread, name));
    COPY_WITH_TEXT(processes, offsetof(ProfileProcess, command));
    adopt_texts(profile, &profile->processes.any, offsetof(ProfileProcess, trigger));
    COPY(caches);
    COPY_WITH_TEXT(fields, offsetof(ProfileField, name));
    COPY(locations);
    COPY(timeline);
    COPY(slices);
    COPY(scopes);
#undef COPY_WITH_TEXT
#undef COPY

    if (source->flat) {
        profile_make_flat(profile);
        profile->flat->arc_costs_unknown = source->flat->arc_costs_unknown;
        profile->flat->calls_unknown = source->flat->calls_unknown;
    }
    return profile;
}

const char *profile_intern_text(Profile *profile, const char *text)
{
    return g_string_chunk_insert_const(profile->text, text);
}

uint32_t profile_intern_name(Profile *profile, Table *names, const char *text)
{
    if (!text || !*text)
        return 0;
    const char *own = profile_intern_text(profile, text);
    return table_intern(names, (const void *)&own);
}

uint32_t profile_intern_object(Profile *profile, const char *path, uint32_t flags)
{
    if (!path || !*path)
        return 0;
    const ProfileObject key = {.path = profile_intern_text(profile, path)};
    const uint32_t id = table_intern(&profile->objects.any, &key);
    profile->objects.at[id].flags |= flags;
    return id;
}

uint32_t profile_intern_location(Profile *profile, uint32_t file, uint32_t line)
{
    if (!file && !line)
        return 0;
    return table_intern(&profile->locations.any, &(ProfileLocation){file, line, 0});
}

uint32_t profile_intern_function(Profile *profile, const ProfileFunction *function)
{
    ProfileFunction key = *function;
    key.name = profile_intern_text(profile, function->name);
    const uint32_t id = table_intern(&profile->functions.any, &key);
    profile->functions.at[id].flags |= key.flags;
    return id;
}

void profile_add_note(Profile *profile, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    profile_intern_name(profile, &profile->notes.any, note);
}

uint32_t profile_add_heap_row(Profile *profile, const ProfileHeapRow *row)
{
    const uint32_t id = table_intern(&profile->heap.any, row);
    ProfileHeapRow *sum = &profile->heap.at[id];
    sum->lifetimes += row->lifetimes;
    sum->untouched_blocks += row->untouched_blocks;
    sum->untouched_bytes += row->untouched_bytes;

    /* A row with no blocks, or only empty ones, has no sizes. */
    if (row->largest) {
        sum->smallest = sum->largest ? MIN(sum->smallest, row->smallest) : row->smallest;
        sum->largest = MAX(sum->largest, row->largest);
    }
    return id;
}

void profile_add_jump(Profile *profile, const ProfileJump *jump)
{
    ProfileJump *sum = table_row(&profile->jumps.any, table_intern(&profile->jumps.any, jump));
    sum->executed += jump->executed;
    sum->taken += jump->taken;
}

static ProfileEvent describe_event(Profile *profile, const ProfileEvent *event)
{
    const ProfileEvent *known = event_find(event->name);
    if (known)
        return *known;
    return (ProfileEvent){
        .name = profile_intern_text(profile, event->name),
        .label = profile_intern_text(profile, event->label ? event->label : event->name),
        .description =
            profile_intern_text(profile, event->description ? event->description : event->name),
        .unit = event->unit,
        .charge = event->charge,
        .merge = event->merge,
    };
}

int profile_add_event(Profile *profile, const ProfileEvent *event)
{
    uint32_t id = 0;
    while (id < profile->event_count && strcmp(profile->events[id].name, event->name) != 0)
        id++;
    if (id == PROFILE_EVENT_LIMIT)
        return -1;
    if (id == profile->event_count)
        profile->events[profile->event_count++] = describe_event(profile, event);
    profile->events[id].is_present = true;
    return (int)id;
}

int profile_find_event(const Profile *profile, const char *name)
{
    int found = -1;
    for (uint32_t id = 0; id < profile->event_count; id++) {
        const ProfileEvent *event = &profile->events[id];
        if (event->is_present && g_ascii_strcasecmp(event->name, name) == 0 &&
            (found < 0 || strcmp(event->name, name) == 0))
            found = (int)id;
    }
    return found;
}

static EventSet list_events(const Profile *profile, bool of_code)
{
    EventSet events = 0;
    for (uint32_t id = 0; id < profile->event_count; id++)
        if (profile->events[id].is_present && profile_is_code_event(profile, id) == of_code)
            events |= EVENT_BIT(id);
    return events;
}

EventSet profile_code_events(const Profile *profile)
{
    return list_events(profile, true);
}

EventSet profile_heap_events(const Profile *profile)
{
    return list_events(profile, false);
}

bool profile_counts_alike(const Profile *one, const Profile *other)
{
    return !one->events[PROFILE_IR].is_present || !other->events[PROFILE_IR].is_present ||
           (one->rep_cost == other->rep_cost && one->rep_cost != PROFILE_REP_MIXED);
}

const char profile_unlike_counts_note[] =
    "The profiles count rep instructions, as in memset and memcpy, in different ways, so their "
    "instructions do not go together. --rep-cost=iteration counts as callgrind and vgprof 0.1.0 "
    "do.";

void profile_make_flat(Profile *profile)
{
    profile->flat = profile_flat_new(profile->event_count);
}

ProfileFlat *profile_flat_new(uint32_t event_count)
{
    const size_t costs = event_count * sizeof(uint64_t);
    ProfileFlat *flat = g_new0(ProfileFlat, 1);
    table_init(&flat->lines, sizeof(ProfileFlatLine) + costs,
               KEY_THROUGH(ProfileFlatLine, location));
    table_init(&flat->arcs, sizeof(ProfileFlatArc) + costs, KEY_THROUGH(ProfileFlatArc, location));
    table_init(&flat->totals, sizeof(ProfileFlatTotal) + costs,
               KEY_THROUGH(ProfileFlatTotal, function));
    return flat;
}

void profile_flat_free(ProfileFlat *flat)
{
    if (!flat)
        return;
    table_clear(&flat->lines);
    table_clear(&flat->arcs);
    table_clear(&flat->totals);
    g_free(flat);
}

ProfileFlatLine *profile_flat_intern_line(ProfileFlat *flat, uint32_t function, uint32_t location)
{
    const ProfileFlatLine key = {.function = function, .location = location};
    return table_row(&flat->lines, table_intern(&flat->lines, &key));
}

ProfileFlatArc *profile_flat_intern_arc(ProfileFlat *flat, uint32_t caller, uint32_t callee,
                                        uint32_t location)
{
    const ProfileFlatArc key = {.caller = caller, .callee = callee, .location = location};
    return table_row(&flat->arcs, table_intern(&flat->arcs, &key));
}

ProfileFlatTotal *profile_flat_intern_total(ProfileFlat *flat, uint32_t function)
{
    const ProfileFlatTotal key = {.function = function};
    return table_row(&flat->totals, table_intern(&flat->totals, &key));
}

const ProfileFlatLine *profile_flat_line(const ProfileFlat *flat, uint32_t id)
{
    return table_row(&flat->lines, id);
}

const ProfileFlatArc *profile_flat_arc(const ProfileFlat *flat, uint32_t id)
{
    return table_row(&flat->arcs, id);
}

const ProfileFlatTotal *profile_flat_total(const ProfileFlat *flat, uint32_t id)
{
    return table_row(&flat->totals, id);
}
