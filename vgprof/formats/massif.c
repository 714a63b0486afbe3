/* A massif file is a series of snapshots. Those of the peak and of the end hold a tree of the live
 * bytes that runs from the allocating lines out to their callers. Some others hold only the sites.
 */
#include "config.h"

#include <inttypes.h>
#include <stdlib.h>

#include "formats/export.h"
#include "formats/flame_graph.h"
#include "profile/footprint.h"
#include "profile/layers.h"

/* The readers recurse, and Perl warns of it in ms_print from 100 levels on. */
enum { DEPTH_LIMIT = 90 };

/* A line in a function, below the line that it called. Node 0 is the allocators. */
typedef struct {
    uint32_t callee;
    uint32_t function;
    uint32_t location;
    uint32_t depth;
    uint64_t bytes;
    uint32_t kept_callers;
    uint32_t small_callers;
    uint64_t small_bytes;
} Node;

typedef TABLE(Node) Tree;

/* Bytes on their way from an allocating line out to the root of its stack. */
typedef struct {
    uint32_t node;
    uint32_t context;
    uint32_t location;
    uint64_t bytes;
} Climber;

typedef struct {
    const Export *export;
    FILE *stream;
    char **names; /* by function */
    uint32_t snapshots;
    const ProfileSample *samples_start;
    const ProfileSample *samples_end;
    const Layers *layers;
    /* The next of each to be written. */
    const ProfileSample *sample;
    uint32_t instant;
} Writer;

/* Grows the tree a level at a time, so that no effort goes into what is behind a small node.
 * Returns the bytes that a node needs to be kept. */
static uint64_t grow_tree(Tree *tree, const Export *export, ProfileEventId event)
{
    const Profile *profile = export->profile;
    g_autofree Climber *climbers = g_new(Climber, profile->heap.count);
    uint32_t count = 0;
    for (uint32_t id = 1; id < profile->heap.count; id++) {
        const ProfileHeapRow *row = &profile->heap.at[id];
        const uint64_t bytes = columns_get(&profile->heap_costs, event, id);
        if (bytes)
            climbers[count++] = (Climber){0, row->context, row->location, bytes};
        tree->at[0].bytes += bytes;
    }

    const uint64_t threshold = profile_find_share(tree->at[0].bytes, export->threshold);
    for (uint32_t depth = 1; depth <= DEPTH_LIMIT; depth++) {
        uint32_t climbing = 0;
        for (uint32_t i = 0; i < count; i++) {
            const Climber from = climbers[i];
            const ProfileContext *context = &profile->contexts.at[from.context];
            if (context->kind == PROFILE_ROOT || tree->at[from.node].bytes < threshold)
                continue;
            const Node key = {from.node, context->function, from.location, .depth = depth};
            const uint32_t node = table_intern(&tree->any, &key);
            tree->at[node].bytes += from.bytes;
            climbers[climbing++] = (Climber){node, context->parent, context->location, from.bytes};
        }
        count = climbing;
    }
    return threshold;
}

/* Brings the callers of one node together, the largest last. */
static int compare_nodes(const void *left, const void *right, void *nodes)
{
    const uint32_t a_id = *(const uint32_t *)left;
    const uint32_t b_id = *(const uint32_t *)right;
    const Node *a = (const Node *)nodes + a_id;
    const Node *b = (const Node *)nodes + b_id;
    if (a->callee != b->callee)
        return a->callee < b->callee ? -1 : 1;
    if (a->bytes != b->bytes)
        return a->bytes < b->bytes ? -1 : 1;
    return a_id > b_id ? -1 : 1;
}

/* The readers take '#' for the start of a comment, even in `{lambda()#1}`. */
static void write_text(FILE *stream, const char *text)
{
    g_autofree char *line = export_make_line(text);
    fputs(g_strdelimit(line, "#", '_'), stream);
}

static void write_node(const Writer *writer, const Node *node)
{
    FILE *stream = writer->stream;
    fprintf(stream, "%*sn%u: %" PRIu64 " ", (int)node->depth, "",
            node->kept_callers + (node->small_callers > 0), node->bytes);
    if (node->depth == 0) {
        fputs("(heap allocation functions) malloc/new/new[], --alloc-fns, etc.\n", stream);
        return;
    }

    /* The readers expect an address, and a profile has none. */
    const Profile *profile = writer->export->profile;
    const ProfileLocation *location = &profile->locations.at[node->location];
    const uint32_t object = profile->functions.at[node->function].object;
    g_autoptr(GString) text = g_string_new("0x0: ");
    g_string_append(text, node->function ? writer->names[node->function] : "(other sites)");
    if (location->file) {
        g_autofree char *file = g_path_get_basename(profile->files.at[location->file]);
        g_string_append_printf(text, " (%s:%u)", file, location->line);
    } else if (object) {
        g_string_append_printf(text, " (in %s)", profile->objects.at[object].path);
    }
    if (node->depth == DEPTH_LIMIT)
        g_string_append(text, " [any further callers are left out]");
    write_text(stream, text->str);
    fputc('\n', stream);
}

static void write_small_callers(const Writer *writer, const Node *node)
{
    fprintf(writer->stream, "%*sn0: %" PRIu64 " in %u %s below massif's threshold (%.2f%%)\n",
            (int)node->depth + 1, "", node->small_bytes, node->small_callers,
            node->small_callers == 1 ? "place," : "places, all", 100 * writer->export->threshold);
}

static void write_tree(const Writer *writer, Tree *tree, uint64_t threshold)
{
    g_autofree uint32_t *kept = g_new(uint32_t, tree->count);
    uint32_t kept_count = 0;
    for (uint32_t id = 1; id < tree->count; id++) {
        Node *callee = &tree->at[tree->at[id].callee];
        if (tree->at[id].bytes >= threshold) {
            kept[kept_count++] = id;
            callee->kept_callers++;
        } else {
            callee->small_callers++;
            callee->small_bytes += tree->at[id].bytes;
        }
    }
    qsort_r(kept, kept_count, sizeof *kept, compare_nodes, tree->at);
    /* For each node, where its callers that are yet to be written end in `kept`. */
    g_autofree uint32_t *end = g_new0(uint32_t, tree->count);
    for (uint32_t i = 0; i < kept_count; i++)
        end[tree->at[kept[i]].callee] = i + 1;

    write_node(writer, &tree->at[0]);
    for (uint32_t id = 0;;) {
        Node *node = &tree->at[id];
        if (node->kept_callers > 0) {
            node->kept_callers--;
            id = kept[--end[id]];
            write_node(writer, &tree->at[id]);
            continue;
        }
        if (node->small_callers > 0)
            write_small_callers(writer, node);
        if (id == 0)
            return;
        id = node->callee;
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

/* The overhead and the stacks are those of the sample that is nearest in time. */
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
    Tree tree;
    TABLE_INIT(tree, offsetof(Node, bytes));
    const uint64_t threshold = grow_tree(&tree, writer->export, event);
    ProfileSample figures = find_figures(writer, time, tree.at[0].bytes);
    if (event == PROFILE_CUR_B && writer->samples_start < writer->samples_end)
        figures.overhead =
            find_last_overhead(writer->export->profile, figures.bytes, figures.overhead);
    write_snapshot(writer, figures, event == PROFILE_PEAK_B ? "peak" : "detailed");
    write_tree(writer, &tree, threshold);
    table_clear(&tree.any);
}

static void write_sites(Writer *writer, uint32_t instant)
{
    const Layers *layers = writer->layers;
    Tree tree;
    TABLE_INIT(tree, offsetof(Node, bytes));
    const uint64_t total = tree.at[0].bytes = layers->totals[instant];
    for (const Layer *layer = layers->layers; layer < layers->layers + layers->count; layer++)
        if (layer->bytes[instant])
            table_append(&tree.any, &(Node){0, layer->site.function, layer->site.location,
                                            .depth = 1, .bytes = layer->bytes[instant]});
    const uint64_t others = layers_count_others(layers, instant);
    if (others)
        table_append(&tree.any, &(Node){.depth = 1, .bytes = others});
    write_snapshot(writer, find_figures(writer, layers->times[instant], total), "detailed");
    write_tree(writer, &tree, profile_find_share(total, writer->export->threshold));
    table_clear(&tree.any);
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
    return true;
}
