/* A massif file is a series of snapshots. Those of the peak and of the end hold a tree of the live
 * bytes that runs from the allocating lines out to their callers. Some others hold only the sites.
 */
#include "config.h"

#include <inttypes.h>

#include "formats/export.h"
#include "formats/flame_graph.h"
#include "profile/footprint.h"
#include "profile/layers.h"
#include "profile/merged_tree.h"

/* The readers recurse, and Perl warns of it in ms_print from 100 levels on. */
enum { DEPTH_LIMIT = 90 };

typedef struct {
    const Export *export;
    FILE *stream;
    char **names;             /* by function */
    TABLE(StackPlace) places; /* by frame */
    MergedTree *tree;
    uint32_t snapshots;
    const ProfileSample *samples_start;
    const ProfileSample *samples_end;
    const Layers *layers;
    /* The next of each to be written. */
    const ProfileSample *sample;
    uint32_t instant;
} Writer;

static uint32_t find_frame(Writer *writer, uint32_t function, uint32_t location)
{
    return table_intern(&writer->places.any, &(StackPlace){function, location});
}

/* Massif's frames are lines. A heap row has the line that allocated, and a context the line that
 * called it. Only the stacks that have blocks get frames. */
static MergedTree *merge_lines(Writer *writer)
{
    const Profile *profile = writer->export->profile;
    const ProfileContext *contexts = profile->contexts.at;
    g_autofree uint32_t *heap_frames = g_new0(uint32_t, profile->heap.count);
    g_autofree uint32_t *context_frames = g_new0(uint32_t, profile->contexts.count);
    for (uint32_t id = 1; id < profile->heap.count; id++) {
        if (!columns_get(&profile->heap_costs, PROFILE_PEAK_B, id) &&
            !columns_get(&profile->heap_costs, PROFILE_CUR_B, id))
            continue;
        const ProfileHeapRow *row = &profile->heap.at[id];
        heap_frames[id] = find_frame(writer, contexts[row->context].function, row->location);
        for (uint32_t at = row->context;
             !context_frames[at] && contexts[contexts[at].parent].function;
             at = contexts[at].parent)
            context_frames[at] =
                find_frame(writer, contexts[contexts[at].parent].function, contexts[at].location);
    }
    const MergedSide sides[MERGED_SIDES] = {
        {profile, .heap_frames = heap_frames, .context_frames = context_frames}};
    return merged_tree_new(sides, writer->places.count, MERGED_BOTTOM_UP);
}

/* The readers take '#' for the start of a comment, even in `{lambda()#1}`. */
static void write_text(FILE *stream, const char *text)
{
    g_autofree char *line = export_make_line(text);
    fputs(g_strdelimit(line, "#", '_'), stream);
}

static void write_place(const Writer *writer, const MergedRow *row)
{
    /* The readers expect an address, and a profile has none. */
    const Profile *profile = writer->export->profile;
    const StackPlace *place = &writer->places.at[row->frame];
    const ProfileLocation *location = &profile->locations.at[place->location];
    const uint32_t object = profile->functions.at[place->function].object;
    g_autoptr(GString) text = g_string_new("0x0: ");
    g_string_append(text, place->function ? writer->names[place->function] : "(other sites)");
    if (location->file) {
        g_autofree char *file = g_path_get_basename(profile->files.at[location->file]);
        g_string_append_printf(text, " (%s:%u)", file, location->line);
    } else if (object) {
        g_string_append_printf(text, " (in %s)", profile->objects.at[object].path);
    }
    if (row->depth == DEPTH_LIMIT)
        g_string_append(text, " [any further callers are left out]");
    write_text(writer->stream, text->str);
}

/* `rows` is as merged_tree_list gives them. */
static void write_tree(const Writer *writer, const GArray *rows)
{
    const MergedRow *at = (const MergedRow *)rows->data;
    g_autofree uint32_t *callers = g_new0(uint32_t, rows->len);
    uint32_t path[DEPTH_LIMIT + 1] = {0};
    for (guint index = 1; index < rows->len; index++) {
        if (at[index].depth <= DEPTH_LIMIT) {
            path[at[index].depth] = index;
            callers[path[at[index].depth - 1]]++;
        }
    }
    for (const MergedRow *row = at; row < at + rows->len; row++) {
        if (row->depth > DEPTH_LIMIT)
            continue;
        fprintf(writer->stream, "%*sn%u: %" PRIu64 " ", (int)row->depth, "", callers[row - at],
                row->inclusive[0]);
        if (row->depth == 0)
            fputs("(heap allocation functions) malloc/new/new[], --alloc-fns, etc.",
                  writer->stream);
        else if (row->pruned)
            fprintf(writer->stream, "in %u %s below massif's threshold (%.2f%%)", row->pruned,
                    row->pruned == 1 ? "place," : "places, all", 100 * writer->export->threshold);
        else
            write_place(writer, row);
        fputc('\n', writer->stream);
    }
}

/* Massif too writes 0 for what it has not measured. */
static void write_snapshot(Writer *writer, ProfileSample sample, const char *tree_kind)
{
    fprintf(writer->stream,
            "#-----------\nsnapshot=%u\n#-----------\ntime=%" PRIu64 "\nmem_heap_B=%" PRIu64
            "\nmem_heap_extra_B=%" PRIu64 "\nmem_stacks_B=%" PRIu64 "\nheap_tree=%s\n",
            writer->snapshots++, sample.time, sample.bytes, sample.overhead, sample.stacks,
            tree_kind);
}

/* The stacks, and the memory that holds the blocks, are those of the sample nearest in time. */
static ProfileSample find_figures(const Writer *writer, uint64_t time, uint64_t bytes)
{
    const ProfileSample *next = writer->sample;
    const ProfileSample *previous = next - 1;
    const bool has_next = next < writer->samples_end;
    const bool has_previous = writer->samples_start < next;
    ProfileSample figures = {0};
    if (has_next && (!has_previous || next->time - time < time - previous->time))
        figures = *next;
    else if (has_previous)
        figures = *previous;
    const uint64_t capacity = figures.overhead ? figures.bytes + figures.overhead : 0;
    figures.overhead = capacity - MIN(capacity, bytes);
    figures.time = time;
    figures.bytes = bytes;
    return figures;
}

/* At the end the mappings are known exactly, and a sample has only the fullest moment. */
static uint64_t find_last_overhead(const Profile *profile, uint64_t bytes, uint64_t otherwise)
{
    const int event = profile_find_event(profile, "mapB");
    if (event < 0 || footprint_sum_heaps(profile, PROFILE_CUR_B, 1 << PROFILE_HEAP_POOL))
        return otherwise;
    const uint64_t mapped = footprint_sum_heaps(profile, event, PROFILE_BLOCK_HEAPS);
    return mapped - MIN(mapped, bytes);
}

static void write_detailed_snapshot(Writer *writer, uint64_t time, ProfileEventId event)
{
    const MergedQuery query = {.event = event_table[event].name,
                               .share = writer->export->threshold,
                               .depth_limit = DEPTH_LIMIT};
    g_autoptr(GArray) rows = merged_tree_list(writer->tree, query, NULL);
    ProfileSample figures =
        find_figures(writer, time, g_array_index(rows, MergedRow, 0).inclusive[0]);
    if (event == PROFILE_CUR_B && writer->samples_start < writer->samples_end)
        figures.overhead =
            find_last_overhead(writer->export->profile, figures.bytes, figures.overhead);
    write_snapshot(writer, figures, event == PROFILE_PEAK_B ? "peak" : "detailed");
    write_tree(writer, rows);
}

static int compare_largest_first(const void *left, const void *right)
{
    const uint64_t one = ((const MergedRow *)left)->inclusive[0];
    const uint64_t other = ((const MergedRow *)right)->inclusive[0];
    return (one < other) - (one > other);
}

/* The timeline has sites but no stacks, so this tree has one level. */
static void write_sites(Writer *writer, uint32_t instant)
{
    const Layers *layers = writer->layers;
    const uint64_t total = layers->totals[instant];
    const uint64_t threshold = profile_find_share(total, writer->export->threshold);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(MergedRow));
    MergedRow small = {.depth = 1};
    for (uint32_t index = 0; index <= layers->count; index++) {
        const bool is_rest = index == layers->count;
        const StackPlace site = is_rest ? (StackPlace){0} : layers->layers[index].site;
        const uint64_t bytes =
            is_rest ? layers_count_others(layers, instant) : layers->layers[index].bytes[instant];
        if (bytes && bytes >= threshold) {
            const uint32_t frame = find_frame(writer, site.function, site.location);
            g_array_append_vals(rows, &(MergedRow){1, frame, .inclusive = {bytes}}, 1);
        } else if (bytes) {
            small.pruned++;
            small.inclusive[0] += bytes;
        }
    }
    g_array_sort(rows, compare_largest_first);
    g_array_prepend_vals(rows, &(MergedRow){.inclusive = {total}}, 1);
    if (small.pruned)
        g_array_append_val(rows, small);
    write_snapshot(writer, find_figures(writer, layers->times[instant], total), "detailed");
    write_tree(writer, rows);
}

/* Writes what the timeline has in [from, before), and passes over what is earlier. */
static void write_timeline(Writer *writer, uint64_t from, uint64_t before)
{
    const Layers *layers = writer->layers;
    for (;;) {
        const uint64_t of_sample =
            writer->sample < writer->samples_end ? writer->sample->time : UINT64_MAX;
        const uint64_t of_sites =
            writer->instant < layers->time_count ? layers->times[writer->instant] : UINT64_MAX;
        const uint64_t time = MIN(of_sample, of_sites);
        if (time >= before)
            return;
        writer->sample += of_sample == time;
        if (time >= from && of_sites == time)
            write_sites(writer, writer->instant);
        else if (time >= from)
            write_snapshot(writer, writer->sample[-1], "empty");
        writer->instant += of_sites == time;
    }
}

static void find_samples(Writer *writer, uint32_t process)
{
    const Profile *profile = writer->export->profile;
    const ProfileSample *const end = profile->timeline.at + profile->timeline.count;
    const ProfileSample *sample = profile->timeline.at + 1;
    while (sample < end && sample->process != process)
        sample++;
    writer->samples_start = writer->sample = sample;
    while (sample < end && sample->process == process)
        sample++;
    writer->samples_end = sample;
}

bool massif_write(const Export *export, FILE *stream, GError **error)
{
    const Profile *profile = export->profile;
    const uint32_t id = export_find_only_process(profile);
    const char *obstacle = NULL;
    if (!id)
        obstacle = "the profile has several; choose one with --process, or name only its file";
    else if (!export_knows_event(profile, PROFILE_PEAK_B) ||
             !export_knows_event(profile, PROFILE_CUR_B))
        obstacle = "they were not measured for all of this heap";
    if (obstacle) {
        g_set_error(error, PROFILE_ERROR, PROFILE_ERROR_INPUT,
                    "the massif format holds the live bytes of one process, and %s", obstacle);
        return false;
    }

    const ProfileProcess *process = &profile->processes.at[id];
    g_auto(GStrv) names = profile_unique_names(profile);
    /* Process 0 has no timeline. */
    const uint32_t timed = export_timeline_has_more(profile, id) ? 0 : id;
    g_autoptr(Layers) layers = layers_new(profile, timed, PROFILE_SLICE_SITE, UINT32_MAX);
    Writer writer = {export, stream, names, .layers = layers};
    TABLE_INIT(writer.places, sizeof(StackPlace));
    g_autoptr(MergedTree) tree = merge_lines(&writer);
    writer.tree = tree;
    find_samples(&writer, timed);
    g_auto(GStrv) notes = profile_list_notes(profile);
    fputs("desc: (written by " PACKAGE_STRING ")", stream);
    for (char **note = notes; *note; note++) {
        fputs("\ndesc: ", stream);
        write_text(stream, *note);
    }
    fputs("\ncmd: ", stream);
    write_text(stream, process->command);
    fputs("\ntime_unit: i\n", stream);
    if (process->start_time == 0 && process->peak_time > 0)
        write_snapshot(&writer, (ProfileSample){0}, "empty");
    write_timeline(&writer, 1, process->peak_time);
    write_detailed_snapshot(&writer, process->peak_time, PROFILE_PEAK_B);
    write_timeline(&writer, process->peak_time + 1, process->end_time);
    write_detailed_snapshot(&writer, process->end_time, PROFILE_CUR_B);
    table_clear(&writer.places.any);
    return true;
}
