#include "profile/merge.h"

#include <stdlib.h>
#include <string.h>

/* Which of two figures that do not add up, such as the live bytes of two dumps, the sum keeps. */
typedef enum { KEEP_BOTH, KEEP_OURS, KEEP_THEIRS } Keep;

typedef struct {
    uint32_t id; /* in the sum */
    Keep live;
    Keep peak;
    bool is_same_dump; /* as one that the sum has, though perhaps with other threads */
} ProcessMatch;

/* Each array gives the sum's id for an id of `other`. */
typedef struct {
    Profile *sum;
    const Profile *other;
    bool combines; /* all processes are one */
    uint32_t *files;
    uint32_t *locations;
    uint32_t *functions;
    uint32_t *contexts;
    ProcessMatch *processes;
} Merger;

static bool is_empty(const Profile *profile)
{
    for (uint32_t event = 0; event < profile->event_count; event++)
        if (profile->events[event].is_present)
            return false;
    return !profile->flat;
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

static void adopt_events(Profile *sum, const Profile *other)
{
    for (uint32_t id = 0; id < other->event_count; id++) {
        const ProfileEvent *event = &other->events[id];
        if (event->is_present)
            profile_add_event(sum, event->name, event->description);
        sum->events[id].unit = event->unit;
    }
    if (other->flat)
        profile_make_flat(sum);
}

static void merge_events(Profile *sum, const Profile *other)
{
    if (is_empty(sum))
        adopt_events(sum, other);
    for (uint32_t id = 0; id < sum->event_count; id++) {
        ProfileEvent *event = &sum->events[id];
        event->unknown_heaps |= other->events[id].unknown_heaps;
        if (event->is_present != other->events[id].is_present) {
            event->is_present = true;
            event->unknown_heaps = PROFILE_ALL_HEAPS;
        }
    }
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
        merger->locations[id] =
            profile_intern_location(sum, merger->files[place->file], place->line);
    }

    g_autofree uint32_t *objects = g_new0(uint32_t, other->objects.count);
    for (uint32_t id = 1; id < other->objects.count; id++)
        objects[id] =
            profile_intern_object(sum, other->objects.at[id].path, other->objects.at[id].flags);

    merger->functions = g_new0(uint32_t, other->functions.count);
    for (uint32_t id = 1; id < other->functions.count; id++) {
        ProfileFunction function = other->functions.at[id];
        function.object = objects[function.object];
        function.file = merger->files[function.file];
        merger->functions[id] = profile_intern_function(sum, &function);
    }
}

static Keep keep_greater(uint64_t ours, uint64_t theirs)
{
    if (ours == theirs)
        return KEEP_BOTH;
    return ours > theirs ? KEEP_OURS : KEEP_THEIRS;
}

static ProcessMatch merge_process(Profile *sum, ProfileProcess theirs)
{
    theirs.command = profile_intern_text(sum, theirs.command);
    theirs.trigger = profile_intern_text(sum, theirs.trigger);
    const uint32_t id = table_find(&sum->processes.any, &theirs);
    if (!id)
        return (ProcessMatch){.id = table_append(&sum->processes.any, &theirs)};

    ProfileProcess *ours = &sum->processes.at[id];
    ProcessMatch match = {id, keep_greater(ours->part, theirs.part),
                          keep_greater(ours->peak_bytes, theirs.peak_bytes),
                          theirs.identity && ours->part == theirs.part};
    if (match.peak == KEEP_BOTH)
        match.peak = keep_greater(ours->peak_part, theirs.peak_part);
    if (match.live == KEEP_THEIRS) {
        ours->part = theirs.part;
        ours->trigger = theirs.trigger;
    }
    if (match.peak == KEEP_THEIRS) {
        ours->peak_part = theirs.peak_part;
        ours->peak_time = theirs.peak_time;
        ours->peak_bytes = theirs.peak_bytes;
    }
    ours->start_time = MIN(ours->start_time, theirs.start_time);
    ours->end_time = MAX(ours->end_time, theirs.end_time);
    return match;
}

static void merge_processes(Merger *merger)
{
    const Profile *other = merger->other;
    const ProfileProcess combined = {.command = "(combined processes)", .trigger = ""};
    merger->processes = g_new0(ProcessMatch, other->processes.count);
    for (uint32_t id = 1; id < other->processes.count; id++)
        merger->processes[id] =
            merge_process(merger->sum, merger->combines ? combined : other->processes.at[id]);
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

static void merge_timelines(const Merger *merger)
{
    Profile *sum = merger->sum;
    bool is_ordered = true;
    for (uint32_t id = 1; id < merger->other->timeline.count; id++) {
        ProfileSample sample = merger->other->timeline.at[id];
        sample.process = merger->processes[sample.process].id;
        const uint32_t added = table_intern(&sum->timeline.any, &sample);
        is_ordered &= compare_samples(&sum->timeline.at[added - 1], &sample) <= 0;
    }
    if (!is_ordered) {
        table_drop_index(&sum->timeline.any);
        qsort(sum->timeline.at + 1, sum->timeline.count - 1, sizeof(ProfileSample),
              compare_samples);
    }
}

static uint32_t merge_thread(const Merger *merger, uint32_t other_id)
{
    Profile *sum = merger->sum;
    ProfileThread thread = merger->other->threads.at[other_id];
    thread.process = merger->processes[thread.process].id;
    thread.name = profile_intern_text(sum, thread.name);
    if (merger->combines)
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
        sum->contexts.at[merged].instructions += context.instructions;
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
        const uint32_t merged = table_intern(&sum->lines.any, &line);
        sum->lines.at[merged].instructions += line.instructions;
    }
}

static void drop_superseded(ProfileHeapRow *row, const ProcessMatch *match, Keep winner)
{
    if (match->live == winner)
        row->costs[PROFILE_CUR_B] = row->costs[PROFILE_CUR_BK] = 0;
    if (match->peak == winner)
        row->costs[PROFILE_PEAK_B] = row->costs[PROFILE_PEAK_BK] = 0;
}

static void drop_our_superseded(const Merger *merger)
{
    Profile *sum = merger->sum;
    g_autofree ProcessMatch *matches = g_new0(ProcessMatch, sum->processes.count);
    bool any = false;
    for (uint32_t id = 1; id < merger->other->processes.count; id++) {
        const ProcessMatch *match = &merger->processes[id];
        matches[match->id] = *match;
        any |= match->live == KEEP_THEIRS || match->peak == KEEP_THEIRS;
    }
    if (!any)
        return;
    g_autofree uint32_t *threads = profile_context_threads(sum);
    for (uint32_t id = 1; id < sum->heap.count; id++) {
        ProfileHeapRow *row = &sum->heap.at[id];
        drop_superseded(row, &matches[sum->threads.at[threads[row->context]].process], KEEP_THEIRS);
    }
}

static void merge_heap(const Merger *merger)
{
    Profile *sum = merger->sum;
    const Profile *other = merger->other;
    drop_our_superseded(merger);

    g_autofree uint32_t *types = merge_names(sum, &sum->types.any, &other->types.any);
    g_autofree uint32_t *evidences = merge_names(sum, &sum->evidences.any, &other->evidences.any);
    g_autofree uint32_t *threads = profile_context_threads(other);
    for (uint32_t id = 1; id < other->heap.count; id++) {
        ProfileHeapRow row = other->heap.at[id];
        const uint32_t process = other->threads.at[threads[row.context]].process;
        drop_superseded(&row, &merger->processes[process], KEEP_OURS);
        row.context = merger->contexts[row.context];
        row.location = merger->locations[row.location];
        row.type = types[row.type];
        row.evidence = evidences[row.evidence];
        profile_add_heap_row(sum, &row);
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

static void merge_all(Profile *sum, const Profile *other, bool combines)
{
    Merger merger = {.sum = sum, .other = other, .combines = combines};
    merge_events(sum, other);
    g_free(merge_names(sum, &sum->notes.any, &other->notes.any));
    merge_code(&merger);
    merge_processes(&merger);
    if (other->flat) {
        merge_flat(&merger);
    } else {
        merge_contexts(&merger);
        merge_lines(&merger);
        merge_heap(&merger);
        if (!combines)
            merge_timelines(&merger);
    }
    g_free(merger.files);
    g_free(merger.locations);
    g_free(merger.functions);
    g_free(merger.contexts);
    g_free(merger.processes);
}

static const char *find_mismatch(const Profile *sum, const Profile *other)
{
    if (is_empty(sum) || is_empty(other))
        return NULL;
    if (!sum->flat != !other->flat)
        return "a profile with stacks cannot be added to one without";
    if (sum->flat && !have_same_events(sum, other))
        return "its events differ from those of the other profiles";
    return NULL;
}

static bool merge(Profile *sum, const Profile *other, bool combines, GError **error)
{
    const char *mismatch = find_mismatch(sum, other);
    if (mismatch)
        g_set_error_literal(error, PROFILE_ERROR, PROFILE_ERROR_MISMATCH, mismatch);
    else if (!is_empty(other))
        merge_all(sum, other, combines);
    return !mismatch;
}

bool profile_merge(Profile *sum, const Profile *other, GError **error)
{
    return merge(sum, other, false, error);
}

bool profile_merge_combining(Profile *sum, const Profile *other, GError **error)
{
    return merge(sum, other, true, error);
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
