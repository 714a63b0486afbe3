#include "config.h"

#include "formats/html_timelines.h"

#include "formats/export.h"
#include "formats/html_lens.h"
#include "formats/members.h"

enum { PROCESS_LIMIT = 100 };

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

static void describe_run(json_object *entry, const Profile *profile, const Run *run)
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
}

json_object *html_describe_timelines(const Profile *profile)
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
            describe_run(members_append_object(processes), profile, run);
    members_put_number(timelines, "omitted", count - MIN(count, PROCESS_LIMIT));
    return timelines;
}
