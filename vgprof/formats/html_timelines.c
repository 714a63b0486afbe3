#include "config.h"

#include "formats/html_timelines.h"

#include "formats/export.h"
#include "formats/members.h"
#include "profile/footprint.h"
#include "profile/layers.h"

enum { PROCESS_LIMIT = 100, LAYER_LIMIT = 8 };

typedef struct {
    uint32_t id;
    uint32_t first_sample;
    bool has_stacks;     /* a filter has not dropped the process */
    uint64_t kept_bytes; /* of its peak */
} Run;

static Run *list_runs(const Profile *profile)
{
    Run *runs = g_new0(Run, profile->processes.count);
    g_autofree uint32_t *threads = profile_context_threads(profile);
    for (uint32_t id = 1; id < profile->processes.count; id++)
        runs[id].id = id;
    for (uint32_t id = profile->timeline.count - 1; id > 0; id--)
        runs[profile->timeline.at[id].process].first_sample = id;
    for (uint32_t id = 1; id < profile->contexts.count; id++)
        runs[profile->threads.at[threads[id]].process].has_stacks = true;
    for (uint32_t id = 1; id < profile->heap.count; id++)
        runs[profile->threads.at[threads[profile->heap.at[id].context]].process].kept_bytes +=
            columns_get(&profile->heap_costs, PROFILE_PEAK_B, id);
    return runs;
}

static int compare_peaks(const void *left, const void *right, void *processes)
{
    const uint64_t one = ((const ProfileProcess *)processes)[((const Run *)left)->id].peak_bytes;
    const uint64_t other = ((const ProfileProcess *)processes)[((const Run *)right)->id].peak_bytes;
    return (one < other) - (one > other);
}

/* Packs `count` numbers, each less `start`. */
static void add_numbers(json_object *entry, const char *key, const uint64_t *numbers,
                        uint32_t count, uint64_t start)
{
    g_autoptr(GString) packed = g_string_new(NULL);
    for (uint32_t i = 0; i < count; i++)
        html_pack_number(packed, MAX(numbers[i], start) - start);
    members_put_text(entry, key, packed->str);
}

static json_object *describe_layers(const HtmlNaming *naming, uint32_t process,
                                    ProfileSliceKind kind)
{
    g_autoptr(Layers) found = layers_new(naming->profile, process, kind, LAYER_LIMIT);
    if (!found->count)
        return NULL;
    json_object *entry = json_object_new_object();
    add_numbers(entry, "times", found->times, found->time_count,
                naming->profile->processes.at[process].start_time);
    add_numbers(entry, "totals", found->totals, found->time_count, 0);
    json_object *layers = members_put_array(entry, "layers");
    for (const Layer *layer = found->layers; layer < found->layers + found->count; layer++) {
        json_object *mention = kind == PROFILE_SLICE_SITE ? html_mention_site(naming, layer->site)
                                                          : html_mention_type(naming, layer->type);
        add_numbers(mention, "bytes", layer->bytes, found->time_count, 0);
        json_object_array_add(layers, mention);
    }
    return entry;
}

static void add_footprint(json_object *timelines, const Profile *profile)
{
    Footprint footprint;
    if (!export_knows_name(profile, "mapPeakB") || !footprint_divide(profile, &footprint))
        return;
    json_object *entry = json_object_new_object();
    members_put_number(entry, "mapped", footprint.mapped);
    members_put_if_known(entry, "resident", footprint.resident, !footprint.is_resident_unknown);
    members_put_number(entry, "heap", footprint.heap);
    members_put_number(entry, "overhead", footprint.overhead);
    members_put_number(entry, "program", footprint.of_program);
    members_put_number(entry, "stacks", footprint.of_stacks);
    members_put(timelines, "footprint", entry);
}

static void describe_run(json_object *entry, const Profile *profile, const HtmlNaming *naming,
                         const Run *run)
{
    const ProfileProcess *process = &profile->processes.at[run->id];
    g_autoptr(GString) samples = g_string_new(NULL);
    for (uint32_t id = run->first_sample;
         id < profile->timeline.count && profile->timeline.at[id].process == run->id; id++) {
        const ProfileSample *sample = &profile->timeline.at[id];
        if (sample->time < process->start_time)
            continue;
        html_pack_number(samples, sample->time - process->start_time);
        html_pack_number(samples, sample->bytes);
        html_pack_number(samples, sample->overhead);
        html_pack_number(samples, sample->stacks);
    }
    g_autofree char *command = export_make_line(process->command ? process->command : "");
    members_put_text(entry, "command", command);
    members_put_number(entry, "pid", process->pid);
    members_put_text(entry, "samples", samples->str);
    members_put_number(entry, "duration", process->end_time - process->start_time);
    members_put_number(entry, "peakTime",
                       MAX(process->peak_time, process->start_time) - process->start_time);
    members_put_number(entry, "peakBytes", process->peak_bytes);
    members_put_flag(entry, "hasMore", run->kept_bytes < process->peak_bytes);
    if (naming) {
        members_put(entry, "sites", describe_layers(naming, run->id, PROFILE_SLICE_SITE));
        members_put(entry, "types", describe_layers(naming, run->id, PROFILE_SLICE_TYPE));
    }
}

json_object *html_describe_timelines(const Profile *profile, const HtmlNaming *naming)
{
    g_autofree Run *runs = list_runs(profile);
    g_qsort_with_data(runs, (int)profile->processes.count, sizeof *runs, compare_peaks,
                      profile->processes.at);
    json_object *timelines = json_object_new_object();
    json_object *processes = members_put_array(timelines, "processes");
    uint32_t count = 0;
    for (const Run *run = runs; run < runs + profile->processes.count; run++)
        if (run->id && run->first_sample && (run->has_stacks || profile->processes.count == 2) &&
            export_knows_event(profile, PROFILE_PEAK_B) && count++ < PROCESS_LIMIT)
            describe_run(members_append_object(processes), profile, naming, run);
    members_put_number(timelines, "omitted", count - MIN(count, PROCESS_LIMIT));
    add_footprint(timelines, profile);
    return timelines;
}
