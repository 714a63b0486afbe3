#include "formats/callgrind_body.h"

#include <stdlib.h>
#include <string.h>

#include "profile/flatten.h"

static void name_everything(Body *body, const Profile *profile)
{
    body->files = g_new0(char *, profile->files.count + 1);
    for (uint32_t id = 0; id < profile->files.count; id++)
        body->files[id] = g_strdup(id ? profile->files.at[id] : "???");
    body->objects = g_new0(char *, profile->objects.count + 2);
    for (uint32_t id = 0; id < profile->objects.count; id++)
        body->objects[id] = g_strdup(id ? profile->objects.at[id].path : "[no object]");
    body->objects[profile->objects.count] = g_strdup("[types]");

    body->function_count = profile->functions.count + profile->types.count;
    body->functions = g_new0(BodyFunction, body->function_count);
    g_autofree char **names = profile_unique_names(profile);
    g_free(names[0]);
    body->functions[0].name = g_strdup(BODY_ROOT);
    for (uint32_t id = 1; id < profile->functions.count; id++) {
        const ProfileFunction *function = &profile->functions.at[id];
        if (body->is_as_callgrind) {
            g_free(names[id]);
            names[id] = g_strdup(function->name);
        }
        body->functions[id] =
            (BodyFunction){names[id], function->object, function->file, function->line};
    }
    for (uint32_t id = 1; id < profile->types.count; id++)
        body->functions[profile->functions.count + id] = (BodyFunction){
            .name = g_strconcat(BODY_TYPE_PREFIX, profile->types.at[id], NULL),
            .object = profile->objects.count,
        };
}

/* Viewers take a function's inclusive cost from the arcs into it, so it is divided among them by
 * their calls. The file's header says so. */
static ProfileFlat *apportion_arcs(const Profile *profile)
{
    const ProfileFlat *flat = profile->flat;
    ProfileFlat *graph = profile_flat_new(profile->event_count);
    table_copy(&graph->lines, &flat->lines);
    table_copy(&graph->arcs, &flat->arcs);
    table_copy(&graph->totals, &flat->totals);
    for (uint32_t id = 1; id < graph->totals.count; id++)
        ((ProfileFlatTotal *)table_row(&graph->totals, id))->calls = 0;
    for (uint32_t id = 1; id < graph->arcs.count; id++) {
        const ProfileFlatArc *arc = profile_flat_arc(graph, id);
        if (arc->caller != arc->callee)
            profile_flat_intern_total(graph, arc->callee)->calls += arc->calls;
    }
    for (uint32_t id = 1; id < graph->arcs.count; id++) {
        ProfileFlatArc *arc = table_row(&graph->arcs, id);
        ProfileFlatTotal *left = profile_flat_intern_total(graph, arc->callee);
        if (arc->caller == arc->callee || !left->calls)
            continue;
        for (uint32_t event = 0; event < profile->event_count; event++) {
            arc->costs[event] = (unsigned __int128)left->costs[event] * arc->calls / left->calls;
            left->costs[event] -= arc->costs[event];
        }
        left->calls -= arc->calls;
    }
    return graph;
}

static bool has_costs(const Body *body, const Profile *profile, const uint64_t *costs)
{
    for (uint32_t event = 0; event < profile->event_count; event++)
        if (costs[event] && (!body->is_as_callgrind || profile_is_code_event(profile, event)))
            return true;
    return false;
}

ProfileLocation body_locate(const Body *body, const Profile *profile, uint32_t function,
                            uint32_t location)
{
    const ProfileLocation *place = &profile->locations.at[location];
    const uint32_t file = place->file ? place->file : body->functions[function].file;
    return (ProfileLocation){file, place->file || !file ? place->line : 0, place->address};
}

/* Each function has a run of the entries, with room for all that it may get. */
typedef struct {
    uint32_t first;
    uint32_t end;
} Run;

static Run *make_runs(Body *body, const Profile *profile, const ProfileFlat *graph)
{
    Run *runs = g_new0(Run, body->function_count);
    for (uint32_t id = 1; id < graph->lines.count; id++)
        runs[profile_flat_line(graph, id)->function].end++;
    for (uint32_t id = 1; id < graph->arcs.count; id++)
        runs[profile_flat_arc(graph, id)->caller].end++;
    for (uint32_t id = 1; id < profile->jumps.count; id++)
        runs[profile->jumps.at[id].function].end++;
    uint32_t next = 1;
    for (Run *run = runs; run < runs + body->function_count; run++) {
        const uint32_t room = run->end;
        *run = (Run){next, next};
        next += room;
    }
    TABLE_INIT(body->entries, 0);
    table_reserve(&body->entries.any, next);
    return runs;
}

static void add_entry(Body *body, Run *runs, const Profile *profile, uint32_t location,
                      BodyEntry entry)
{
    const ProfileLocation place = body_locate(body, profile, entry.function, location);
    entry.file = place.file;
    entry.line = place.line;
    entry.address = place.address;
    body->has_addresses |= place.address != 0;
    if (entry.jump || entry.calls || has_costs(body, profile, entry.costs))
        body->entries.at[runs[entry.function].end++] = entry;
}

static void add_jumps(Body *body, Run *runs, const Profile *profile)
{
    static const ProfileCosts nothing;
    for (uint32_t id = 1; id < profile->jumps.count; id++) {
        const ProfileJump *jump = &profile->jumps.at[id];
        if (jump->taken)
            add_entry(body, runs, profile, jump->source,
                      (BodyEntry){.function = jump->function, .jump = jump, .costs = nothing.of});
    }
}

static void add_entries(Body *body, Run *runs, const Profile *profile, const ProfileFlat *graph)
{
    for (uint32_t id = 1; id < graph->lines.count; id++) {
        const ProfileFlatLine *line = profile_flat_line(graph, id);
        add_entry(body, runs, profile, line->location,
                  (BodyEntry){.function = line->function, .costs = line->costs});
    }
    g_autofree bool *is_called = g_new0(bool, body->function_count);
    for (uint32_t id = 1; id < graph->arcs.count; id++)
        is_called[profile_flat_arc(graph, id)->callee] |= profile_flat_arc(graph, id)->caller != 0;
    for (uint32_t id = 1; id < graph->arcs.count; id++) {
        const ProfileFlatArc *arc = profile_flat_arc(graph, id);
        const bool is_made_up = !arc->caller || arc->callee >= profile->functions.count;
        if (is_called[arc->callee] && !(is_made_up && body->is_as_callgrind))
            add_entry(body, runs, profile, arc->location,
                      (BodyEntry){.function = arc->caller,
                                  .callee = arc->callee,
                                  .calls = arc->calls,
                                  .costs = arc->costs});
    }
}

#define COMPARE(one, other)                                                                        \
    if ((one) != (other))                                                                          \
    return (one) < (other) ? -1 : 1

static int compare_entries(const void *left, const void *right, void *function)
{
    const BodyEntry *one = left;
    const BodyEntry *other = right;
    const uint32_t own_file = ((const BodyFunction *)function)->file;
    COMPARE(one->file != own_file, other->file != own_file);
    COMPARE(one->file, other->file);
    COMPARE(one->line, other->line);
    COMPARE(one->address, other->address);
    COMPARE(one->jump != NULL, other->jump != NULL);
    COMPARE(one->callee, other->callee);
    return 0;
}

/* Sorts each run, and closes the gaps between them. */
static void sort_entries(Body *body, const Run *runs)
{
    for (uint32_t id = 0; id < body->function_count; id++) {
        const uint32_t count = runs[id].end - runs[id].first;
        BodyEntry *entries = body->entries.at + body->entries.count;
        memmove(entries, body->entries.at + runs[id].first, count * sizeof *entries);
        g_qsort_with_data(entries, (int)count, sizeof *entries, compare_entries,
                          &body->functions[id]);
        body->entries.count += count;
    }
}

/* Finds the end of the entries that have the function and file of `first`, and returns whether they
 * add up to more than the totals. */
static bool exceeds_totals(const Body *body, const Profile *profile, const BodyEntry *first,
                           BodyEntry **end)
{
    const uint32_t event_count = profile->event_count;
    uint64_t sums[PROFILE_EVENT_LIMIT];
    memset(sums, 0, event_count * sizeof *sums);
    for (; *end < body->entries.at + body->entries.count && (*end)->function == first->function &&
           (*end)->file == first->file;
         ++*end)
        for (uint32_t event = 0; event < event_count; event++)
            sums[event] += (*end)->costs[event];
    for (uint32_t event = 0; event < event_count; event++)
        if (sums[event] > body->totals.of[event])
            return true;
    return false;
}

/* callgrind_annotate shows a function once for each file that has lines of it. Where it finds no
 * arc into that pair, it adds up the arcs out of it, which overlap if the function is re-entered.
 * Arcs lead only to a function's own file, so overlapping calls move there; and that file's path is
 * spelled "/./...", since the script cuts the current folder off a path everywhere but in arcs. */
static void keep_within_totals(Body *body, const Profile *profile)
{
    BodyEntry *end = body->entries.at + 1;
    for (BodyEntry *entry = end; entry < body->entries.at + body->entries.count; entry = end) {
        if (!exceeds_totals(body, profile, entry, &end))
            continue;
        const uint32_t own_file = body->functions[entry->function].file;
        g_autofree char *path = body->files[own_file];
        const bool is_plain = g_path_is_absolute(path) && !g_str_has_prefix(path, "/./");
        body->files[own_file] = g_strconcat(is_plain ? "/." : "", path, NULL);
        for (; entry < end; entry++) {
            if (entry->callee && entry->file != own_file) {
                entry->file = own_file;
                entry->line = 0;
            }
        }
    }
}

Body *body_new(const Profile *profile, bool is_as_callgrind)
{
    Body *body = g_new0(Body, 1);
    body->is_as_callgrind = is_as_callgrind;
    if (!profile->flat)
        body->graph = profile_flatten(profile);
    else if (profile->flat->arc_costs_unknown)
        body->graph = apportion_arcs(profile);
    name_everything(body, profile);
    body->totals = profile_sum_costs(profile);
    const ProfileFlat *graph = body->graph ? body->graph : profile->flat;
    g_autofree Run *runs = make_runs(body, profile, graph);
    add_entries(body, runs, profile, graph);
    add_jumps(body, runs, profile);
    sort_entries(body, runs);
    keep_within_totals(body, profile);
    return body;
}

void body_free(Body *body)
{
    for (uint32_t id = 0; id < body->function_count; id++)
        g_free(body->functions[id].name);
    g_free(body->functions);
    g_strfreev(body->files);
    g_strfreev(body->objects);
    table_clear(&body->entries.any);
    profile_flat_free(body->graph);
    g_free(body);
}
