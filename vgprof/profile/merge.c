#include "profile/merge.h"

#include <stdlib.h>
#include <string.h>

#include "profile/addresses.h"
#include "profile/caches.h"
#include "profile/data_use.h"
#include "profile/dumps.h"
#include "profile/holders.h"
#include "profile/layers.h"

struct Merge {
    Profile *sum;
    bool combines;
    bool is_first_whole; /* the sum is the first profile as it came, and `rows` lacks it */
    DumpsRows *rows;
    uint32_t holders_kept; /* when superseded ones were last dropped */
};

/* The addition of one profile. Each array gives the sum's id for an id of `other`. */
typedef struct {
    Merge *merge;
    Profile *sum;
    const Profile *other;
    uint32_t events[PROFILE_EVENT_LIMIT];
    uint32_t *files;
    uint32_t *objects;
    uint32_t *types;
    uint32_t *locations;
    uint32_t *functions;
    uint32_t *contexts;
    DumpsMatch *processes;
} Merger;

static bool is_empty(const Profile *profile)
{
    return !profile_code_events(profile) && !profile_heap_events(profile);
}

static bool have_same_events(const Profile *one, const Profile *other)
{
    if (one->event_count != other->event_count)
        return false;
    for (uint32_t event = 0; event < one->event_count; event++)
        if (one->events[event].is_present != other->events[event].is_present ||
            strcmp(one->events[event].name, other->events[event].name) != 0)
            return false;
    return true;
}

static void merge_rep_costs(Profile *sum, const Profile *other)
{
    if (!profile_counts_alike(sum, other)) {
        sum->rep_cost = PROFILE_REP_MIXED;
        profile_add_note(sum, "%s", profile_unlike_counts_note);
    } else if (other->events[PROFILE_IR].is_present) {
        sum->rep_cost = other->rep_cost;
    }
}

static void merge_events(Merger *merger)
{
    Profile *sum = merger->sum;
    const Profile *other = merger->other;
    const bool is_first = is_empty(sum);
    const EventSet ours = profile_code_events(sum) | profile_heap_events(sum);
    EventSet theirs = 0;
    merge_rep_costs(sum, other);
    caches_merge(sum, other);
    EVENT_FOR_EACH (event, profile_code_events(other) | profile_heap_events(other)) {
        const uint32_t id = merger->events[event] = profile_add_event(sum, &other->events[event]);
        sum->events[id].unknown_heaps |= other->events[event].unknown_heaps;
        theirs |= EVENT_BIT(id);
    }
    EVENT_FOR_EACH (event, is_first ? 0 : ours ^ theirs)
        sum->events[event].unknown_heaps = PROFILE_ALL_HEAPS;
    if (is_first && other->flat)
        profile_make_flat(sum);
}

static void merge_costs(const Merger *merger, Columns *sum, uint32_t row, const Columns *other,
                        uint32_t other_row)
{
    EVENT_FOR_EACH (event, other->events)
        columns_add(sum, merger->events[event], row, columns_get(other, event, other_row));
}

static uint32_t *merge_names(Profile *sum, Table *names, const Table *other_names)
{
    uint32_t *ids = g_new0(uint32_t, other_names->count);
    for (uint32_t id = 1; id < other_names->count; id++)
        ids[id] = profile_intern_name(sum, names, *(const char **)table_row(other_names, id));
    return ids;
}

static void merge_code(Merger *merger)
{
    Profile *sum = merger->sum;
    const Profile *other = merger->other;
    merger->files = merge_names(sum, &sum->files.any, &other->files.any);

    merger->locations = g_new0(uint32_t, other->locations.count);
    for (uint32_t id = 1; id < other->locations.count; id++) {
        const ProfileLocation *place = &other->locations.at[id];
        const uint32_t line = profile_intern_location(sum, merger->files[place->file], place->line);
        merger->locations[id] = place->address ? addresses_locate(sum, line, place->address) : line;
    }

    merger->objects = g_new0(uint32_t, other->objects.count);
    for (uint32_t id = 1; id < other->objects.count; id++)
        merger->objects[id] =
            profile_intern_object(sum, other->objects.at[id].path, other->objects.at[id].flags);

    merger->functions = g_new0(uint32_t, other->functions.count);
    for (uint32_t id = 1; id < other->functions.count; id++) {
        ProfileFunction function = other->functions.at[id];
        function.object = merger->objects[function.object];
        function.file = merger->files[function.file];
        merger->functions[id] = profile_intern_function(sum, &function);
    }
}

static void merge_processes(Merger *merger)
{
    const Profile *other = merger->other;
    const ProfileProcess combined = {.command = "(combined processes)", .trigger = ""};
    merger->processes = g_new0(DumpsMatch, other->processes.count);
    for (uint32_t id = 1; id < other->processes.count; id++)
        merger->processes[id] = dumps_add_process(
            merger->sum, merger->merge->combines ? combined : other->processes.at[id]);
}

static int compare_samples(const void *left, const void *right)
{
    const ProfileSample *one = left;
    const ProfileSample *other = right;
    if (one->process != other->process)
        return one->process < other->process ? -1 : 1;
    if (one->time != other->time)
        return one->time < other->time ? -1 : 1;
    return (one->bytes > other->bytes) - (one->bytes < other->bytes);
}

/* Leaves the samples out of order, since sorting after each profile would take quadratic time. */
static void merge_timelines(const Merger *merger)
{
    for (uint32_t id = 1; id < merger->other->timeline.count; id++) {
        ProfileSample sample = merger->other->timeline.at[id];
        sample.process = merger->processes[sample.process].id;
        table_append(&merger->sum->timeline.any, &sample);
    }
    Profile *sum = merger->sum;
    g_autofree uint32_t *types = merge_names(sum, &sum->types.any, &merger->other->types.any);
    for (uint32_t id = 1; id < merger->other->slices.count; id++) {
        ProfileSlice slice = merger->other->slices.at[id];
        slice.process = merger->processes[slice.process].id;
        slice.function = merger->functions[slice.function];
        slice.location = merger->locations[slice.location];
        slice.type = types[slice.type];
        table_append(&sum->slices.any, &slice);
    }
}

/* A sample that was in several profiles stays once. */
static void order_timeline(Profile *sum)
{
    ProfileSample *samples = sum->timeline.at;
    qsort(samples + 1, sum->timeline.count - 1, sizeof *samples, compare_samples);
    uint32_t count = 1;
    for (uint32_t id = 1; id < sum->timeline.count; id++)
        if (compare_samples(&samples[count - 1], &samples[id]) != 0)
            samples[count++] = samples[id];
    sum->timeline.count = count;
    layers_order_slices(sum);
}

static uint32_t merge_thread(const Merger *merger, uint32_t other_id)
{
    Profile *sum = merger->sum;
    ProfileThread thread = merger->other->threads.at[other_id];
    thread.process = merger->processes[thread.process].id;
    thread.name = profile_intern_text(sum, thread.name);
    if (merger->merge->combines)
        thread.number = thread.kernel_id = 0;
    const uint32_t id = table_intern(&sum->threads.any, &thread);
    sum->threads.at[id].kernel_id = MAX(sum->threads.at[id].kernel_id, thread.kernel_id);
    return id;
}

/* As when a pattern of file names takes in the result of an earlier merge. */
static void note_repeated_root(const Merger *merger, uint32_t other_thread)
{
    const uint32_t process = merger->other->threads.at[other_thread].process;
    if (merger->processes[process].is_same_dump)
        profile_add_note(merger->sum, "A process is in more than one of the files that were added "
                                      "up, so its costs may be counted twice.");
}

static void merge_contexts(Merger *merger)
{
    Profile *sum = merger->sum;
    const Profile *other = merger->other;
    const uint32_t known = sum->contexts.count;
    merger->contexts = g_new0(uint32_t, other->contexts.count);
    for (uint32_t id = 1; id < other->contexts.count; id++) {
        ProfileContext context = other->contexts.at[id];
        context.parent = merger->contexts[context.parent];
        context.function = merger->functions[context.function];
        if (context.kind == PROFILE_ROOT)
            context.thread = merge_thread(merger, context.thread);
        else
            context.location = merger->locations[context.location];
        const uint32_t merged = merger->contexts[id] = table_intern(&sum->contexts.any, &context);
        if (context.kind == PROFILE_ROOT && merged < known)
            note_repeated_root(merger, other->contexts.at[id].thread);
        sum->contexts.at[merged].calls += context.calls;
        merge_costs(merger, &sum->context_costs, merged, &other->context_costs, id);
    }

    for (uint32_t id = 1; id < other->recursions.count; id++) {
        ProfileRecursion recursion = other->recursions.at[id];
        recursion.caller = merger->contexts[recursion.caller];
        recursion.callee = merger->contexts[recursion.callee];
        recursion.location = merger->locations[recursion.location];
        const uint32_t merged = table_intern(&sum->recursions.any, &recursion);
        sum->recursions.at[merged].calls += recursion.calls;
    }
}

static void merge_lines(const Merger *merger)
{
    Profile *sum = merger->sum;
    const Profile *other = merger->other;
    g_autofree uint32_t *scopes = g_new0(uint32_t, other->scopes.count);
    for (uint32_t id = 1; id < other->scopes.count; id++) {
        const ProfileScope *scope = &other->scopes.at[id];
        const ProfileScope key = {scopes[scope->parent], merger->functions[scope->function],
                                  merger->locations[scope->location]};
        scopes[id] = table_intern(&sum->scopes.any, &key);
    }
    for (uint32_t id = 1; id < other->lines.count; id++) {
        ProfileLine line = other->lines.at[id];
        line.scope = scopes[line.scope];
        line.location = merger->locations[line.location];
        line.process = merger->processes[line.process].id;
        line.context = merger->contexts[line.context];
        const uint32_t merged = table_intern(&sum->lines.any, &line);
        merge_costs(merger, &sum->line_costs, merged, &other->line_costs, id);
    }
}

static void merge_jumps(const Merger *merger)
{
    for (uint32_t id = 1; id < merger->other->jumps.count; id++) {
        ProfileJump jump = merger->other->jumps.at[id];
        jump.function = merger->functions[jump.function];
        jump.source = merger->locations[jump.source];
        jump.target = merger->locations[jump.target];
        profile_add_jump(merger->sum, &jump);
    }
}

/* For each heap row, its process. Free with g_free. */
static uint32_t *find_heap_processes(const Profile *profile)
{
    g_autofree uint32_t *threads = profile_context_threads(profile);
    uint32_t *processes = g_new0(uint32_t, profile->heap.count);
    for (uint32_t id = 1; id < profile->heap.count; id++)
        processes[id] = profile->threads.at[threads[profile->heap.at[id].context]].process;
    return processes;
}

static bool adds_up(const Merge *merge, uint32_t event)
{
    return merge->combines || merge->sum->events[event].merge == PROFILE_ADD;
}

static void list_row(Merge *merge, uint32_t process, uint32_t event, uint32_t row, uint64_t cost)
{
    if (cost && !adds_up(merge, event))
        dumps_list_row(merge->rows, process, event, row, cost);
}

static void list_first_profile(Merge *merge)
{
    const Profile *sum = merge->sum;
    g_autofree uint32_t *processes = find_heap_processes(sum);
    EVENT_FOR_EACH (event, sum->heap_costs.events)
        for (uint32_t id = 1; id < sum->heap.count; id++)
            list_row(merge, processes[id], event, id, columns_get(&sum->heap_costs, event, id));
}

/* For each process of the other profile, the events whose costs are to be added. Free with g_free.
 */
static EventSet *choose_heap_costs(const Merger *merger, const uint32_t *processes)
{
    const Profile *other = merger->other;
    g_auto(Columns) totals = {0};
    for (uint32_t id = 1; id < other->heap.count; id++)
        columns_add_row(&totals, processes[id], &other->heap_costs, id);
    EventSet *chosen = g_new0(EventSet, other->processes.count);
    EVENT_FOR_EACH (event, profile_heap_events(other))
        for (uint32_t id = 1; id < other->processes.count; id++)
            if (adds_up(merger->merge, merger->events[event]) ||
                dumps_supersede(merger->merge->rows, merger->sum, &merger->processes[id],
                                merger->events[event], columns_get(&totals, event, id)))
                chosen[id] |= EVENT_BIT(event);
    return chosen;
}

static void merge_heap(const Merger *merger)
{
    Profile *sum = merger->sum;
    const Profile *other = merger->other;
    g_autofree uint32_t *evidences = merge_names(sum, &sum->evidences.any, &other->evidences.any);
    g_autofree uint32_t *processes = find_heap_processes(other);
    g_autofree EventSet *chosen = choose_heap_costs(merger, processes);
    for (uint32_t id = 1; id < other->heap.count; id++) {
        ProfileHeapRow row = other->heap.at[id];
        row.context = merger->contexts[row.context];
        row.location = merger->locations[row.location];
        row.type = merger->types[row.type];
        row.evidence = evidences[row.evidence];
        const uint32_t merged = profile_add_heap_row(sum, &row);
        EVENT_FOR_EACH (event, chosen[processes[id]]) {
            const uint64_t cost = columns_get(&other->heap_costs, event, id);
            columns_add(&sum->heap_costs, merger->events[event], merged, cost);
            list_row(merger->merge, merger->processes[processes[id]].id, merger->events[event],
                     merged, cost);
        }
    }
}

static void note_absent_holders(Profile *sum, const Profile *other)
{
    if (sum->processes.count > 1 &&
        (sum->holder_trees.count > 1) != (other->holder_trees.count > 1))
        profile_add_note(sum, "Only some of these processes ran with --holders=yes.");
}

/* A later dump takes the place of an earlier one's trees, so they are cleared out now and then. */
static void merge_holders(const Merger *merger)
{
    Profile *sum = merger->sum;
    const Profile *other = merger->other;
    g_autofree uint32_t *trees = g_new0(uint32_t, other->holder_trees.count);
    for (uint32_t id = 1; id < other->holder_trees.count; id++) {
        ProfileHolderTree tree = other->holder_trees.at[id];
        tree.process = merger->processes[tree.process].id;
        if (merger->merge->combines)
            tree.part = tree.time = 0;
        trees[id] = table_intern(&sum->holder_trees.any, &tree);
        sum->holder_trees.at[trees[id]] = tree;
    }
    g_autofree uint32_t *holders = g_new0(uint32_t, other->holders.count);
    for (uint32_t id = 1; id < other->holders.count; id++) {
        ProfileHolder holder = other->holders.at[id];
        holder.parent = holders[holder.parent];
        holder.tree = trees[holder.tree];
        holder.object = merger->objects[holder.object];
        holder.function = merger->functions[holder.function];
        holder.context = merger->contexts[holder.context];
        holder.location = merger->locations[holder.location];
        holder.type = merger->types[holder.type];
        holders[id] = holders_add(sum, holder);
    }
    if (sum->holders.count > 2 * merger->merge->holders_kept) {
        holders_drop_superseded(sum);
        merger->merge->holders_kept = sum->holders.count;
    }
}

static void merge_accesses(const Merger *merger)
{
    Profile *sum = merger->sum;
    const Profile *other = merger->other;
    g_autofree uint32_t *fields = g_new0(uint32_t, other->fields.count);
    for (uint32_t id = 1; id < other->fields.count; id++) {
        ProfileField field = other->fields.at[id];
        field.type = merger->types[field.type];
        fields[id] = data_use_intern_field(sum, field);
    }
    for (uint32_t id = 1; id < other->accesses.count; id++) {
        ProfileAccess access = other->accesses.at[id];
        access.context = merger->contexts[access.context];
        access.location = merger->locations[access.location];
        access.field = fields[access.field];
        access.origin_context = merger->contexts[access.origin_context];
        access.origin_function = merger->functions[access.origin_function];
        access.origin_location = merger->locations[access.origin_location];
        merge_costs(merger, &sum->access_costs, data_use_add(sum, &access), &other->access_costs,
                    id);
    }
}

static void merge_flat(const Merger *merger)
{
    ProfileFlat *sum = merger->sum->flat;
    const ProfileFlat *other = merger->other->flat;
    const uint32_t *functions = merger->functions;
    sum->arc_costs_unknown |= other->arc_costs_unknown;
    sum->calls_unknown |= other->calls_unknown;

    for (uint32_t id = 1; id < other->lines.count; id++) {
        const ProfileFlatLine *line = profile_flat_line(other, id);
        ProfileFlatLine *merged = profile_flat_intern_line(sum, functions[line->function],
                                                           merger->locations[line->location]);
        profile_add_costs(merger->sum, merged->costs, line->costs);
    }
    for (uint32_t id = 1; id < other->arcs.count; id++) {
        const ProfileFlatArc *arc = profile_flat_arc(other, id);
        ProfileFlatArc *merged = profile_flat_intern_arc(
            sum, functions[arc->caller], functions[arc->callee], merger->locations[arc->location]);
        merged->calls += arc->calls;
        profile_add_costs(merger->sum, merged->costs, arc->costs);
    }
    for (uint32_t id = 1; id < other->totals.count; id++) {
        const ProfileFlatTotal *total = profile_flat_total(other, id);
        ProfileFlatTotal *merged = profile_flat_intern_total(sum, functions[total->function]);
        merged->calls += total->calls;
        profile_add_costs(merger->sum, merged->costs, total->costs);
    }
}

static void merge_all(Merge *merge, const Profile *other)
{
    Profile *sum = merge->sum;
    if (merge->is_first_whole)
        list_first_profile(merge);
    merge->is_first_whole = false;
    Merger merger = {.merge = merge, .sum = sum, .other = other};
    merge_events(&merger);
    g_free(merge_names(sum, &sum->notes.any, &other->notes.any));
    merger.types = merge_names(sum, &sum->types.any, &other->types.any);
    note_absent_holders(sum, other);
    merge_code(&merger);
    merge_processes(&merger);
    if (other->flat) {
        merge_flat(&merger);
    } else {
        merge_contexts(&merger);
        merge_lines(&merger);
        merge_jumps(&merger);
        merge_heap(&merger);
        merge_holders(&merger);
        merge_accesses(&merger);
        if (!merge->combines)
            merge_timelines(&merger);
    }
    g_free(merger.files);
    g_free(merger.objects);
    g_free(merger.types);
    g_free(merger.locations);
    g_free(merger.functions);
    g_free(merger.contexts);
    g_free(merger.processes);
}

static const char *find_event_mismatch(const Profile *sum, const Profile *other)
{
    uint32_t count = sum->event_count;
    for (uint32_t id = PROFILE_STANDARD_EVENTS; id < other->event_count; id++) {
        const ProfileEvent *theirs = &other->events[id];
        const int event = profile_find_event(sum, theirs->name);
        if (event < 0 || strcmp(sum->events[event].name, theirs->name) != 0)
            count++;
        else if (sum->events[event].charge != theirs->charge ||
                 sum->events[event].merge != theirs->merge)
            return "one of its events has another meaning in the other profiles";
    }
    return count > PROFILE_EVENT_LIMIT ? "the sum would have too many events" : NULL;
}

static const char *find_mismatch(const Profile *sum, const Profile *other)
{
    if (is_empty(sum) || is_empty(other))
        return NULL;
    if (!sum->flat != !other->flat)
        return "a profile with stacks cannot be added to one without";
    if (sum->flat && !have_same_events(sum, other))
        return "its events differ from those of the other profiles";
    return find_event_mismatch(sum, other);
}

Merge *merge_new(bool combines)
{
    Merge *merge = g_new(Merge, 1);
    *merge = (Merge){.sum = profile_new(), .combines = combines, .rows = dumps_new_rows()};
    return merge;
}

void merge_free(Merge *merge)
{
    dumps_free_rows(merge->rows);
    profile_free(merge->sum);
    g_free(merge);
}

bool merge_add(Merge *merge, Profile *profile, GError **error)
{
    if (is_empty(merge->sum) && !merge->combines) {
        profile_free(merge->sum);
        merge->sum = profile;
        merge->is_first_whole = true;
        return true;
    }
    const char *mismatch = find_mismatch(merge->sum, profile);
    if (mismatch)
        g_set_error_literal(error, PROFILE_ERROR, PROFILE_ERROR_MISMATCH, mismatch);
    else if (!is_empty(profile))
        merge_all(merge, profile);
    profile_free(profile);
    return !mismatch;
}

Profile *merge_finish(Merge *merge)
{
    holders_drop_superseded(merge->sum);
    profile_drop_indexes(merge->sum);
    if (!merge->is_first_whole)
        order_timeline(merge->sum);
    return g_steal_pointer(&merge->sum);
}

bool profile_has_whole_runs(const Profile *profile)
{
    for (uint32_t id = 1; id < profile->processes.count; id++) {
        const ProfileProcess *process = &profile->processes.at[id];
        if (process->part > 1 || profile_is_interim(process))
            return false;
    }
    return true;
}
