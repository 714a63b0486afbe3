#include "config.h"

#include <stdlib.h>

#include "cli/chart.h"
#include "cli/describe.h"
#include "cli/footprint.h"
#include "cli/growth.h"
#include "cli/summary.h"
#include "profile/collections.h"

enum {
    USUAL_ROWS = 5,
    SHORT_LIFETIME = 10000, /* instructions */
    COMMON_SIZES = 2,       /* how many size classes of a site are named */
};

typedef struct {
    const View *view;
    const Grouping *sites;
    const Grouping *types;
    uint32_t top;
    bool is_filtered;
} Heap;

/* ---- Which rows a table has, and in which order: the heaviest first, and none of weight 0 ---- */

static uint64_t weigh_peak(const GroupRow *row)
{
    return row->self.of[PROFILE_PEAK_B];
}

static uint64_t weigh_live(const GroupRow *row)
{
    return row->self.of[PROFILE_CUR_B];
}

static uint64_t weigh_short_lived(const GroupRow *row)
{
    const uint64_t *costs = row->self.of;
    const bool is_short =
        group_knows_lifetimes(row) && group_find_mean_lifetime(row) < SHORT_LIFETIME;
    const uint64_t freed =
        costs[PROFILE_TOT_BK] - MIN(costs[PROFILE_TOT_BK], costs[PROFILE_CUR_BK]);
    return MAX(is_short ? freed : 0, costs[PROFILE_TMP_BK]);
}

static uint64_t weigh_resized(const GroupRow *row)
{
    return row->blocks->resized_bytes;
}

static uint64_t weigh_blocks(const GroupRow *row)
{
    return row->self.of[PROFILE_TOT_BK];
}

/* A site counts if it has a block that was never touched, or never reads, or leaves half its bytes
 * alone. */
static uint64_t weigh_unused(const GroupRow *row)
{
    const uint64_t *costs = row->self.of;
    if (!group_is_known(&row->self, PROFILE_RD_B))
        return 0;
    if (!costs[PROFILE_RD_B])
        return costs[PROFILE_TOT_B];
    const uint64_t untouched = row->blocks->untouched_bytes;
    return row->blocks->untouched_blocks || untouched >= costs[PROFILE_TOT_B] / 2 ? untouched : 0;
}

/* ---- Their figures ---- */

static void put_cost(Grid *grid, const View *view, const char *title, const GroupRow *row,
                     ProfileEventId event)
{
    grid_put(grid, title, GRID_FIGURE, view_format_cost(view, &row->self, event, true));
}

/* The event for blocks follows that for bytes. */
static void put_amount(Grid *grid, const View *view, const GroupRow *row, ProfileEventId bytes)
{
    put_cost(grid, view, "bytes", row, bytes);
    grid_put(grid, "%", GRID_FIGURE, view_format_share(view, &row->self, bytes));
    put_cost(grid, view, "blocks", row, bytes + 1);
}

static void put_lifetime(Grid *grid, const GroupRow *row)
{
    grid_put(grid, "mean life", GRID_FIGURE,
             group_knows_lifetimes(row) ? terminal_format_count(group_find_mean_lifetime(row))
                                        : g_strdup("unknown"));
}

static void put_peak(Grid *grid, const View *view, const GroupRow *row)
{
    put_amount(grid, view, row, PROFILE_PEAK_B);
}

static void put_live(Grid *grid, const View *view, const GroupRow *row)
{
    put_amount(grid, view, row, PROFILE_CUR_B);
}

static void put_short_lived(Grid *grid, const View *view, const GroupRow *row)
{
    put_cost(grid, view, "blocks", row, PROFILE_TOT_BK);
    put_cost(grid, view, "temporary", row, PROFILE_TMP_BK);
    put_lifetime(grid, row);
}

static void put_resized(Grid *grid, G_GNUC_UNUSED const View *view, const GroupRow *row)
{
    grid_put(grid, "resizes", GRID_FIGURE, terminal_format_count(row->blocks->resized_blocks));
    grid_put(grid, "asked for", GRID_FIGURE, terminal_format_bytes(row->blocks->resized_bytes));
    grid_put(grid, "largest", GRID_FIGURE, terminal_format_bytes(row->blocks->largest_resized));
}

/* "17-32 B 80%, 33-64 B 15%, ..." */
static char *describe_sizes(const GroupRow *row)
{
    GroupBlocks blocks = *row->blocks;
    GString *text = g_string_new(NULL);
    for (int named = 0; named <= COMMON_SIZES; named++) {
        int common = 0;
        for (int size_class = 1; size_class < PROFILE_SIZE_CLASSES; size_class++)
            if (blocks.of_size_class[size_class] > blocks.of_size_class[common])
                common = size_class;
        const uint64_t count = blocks.of_size_class[common];
        if (!count || named == COMMON_SIZES) {
            g_string_append(text, count ? ", ..." : "");
            break;
        }
        blocks.of_size_class[common] = 0;
        const uint64_t least = MAX(group_find_size_start(common), blocks.smallest);
        const uint64_t most = MIN(group_find_size_limit(common), blocks.largest);
        g_string_append_printf(text, "%s%" G_GUINT64_FORMAT, named ? ", " : "", least);
        if (most > least)
            g_string_append_printf(text, "-%" G_GUINT64_FORMAT, most);
        g_autofree char *share = terminal_format_share(count, row->self.of[PROFILE_TOT_BK]);
        if (count < row->self.of[PROFILE_TOT_BK])
            g_string_append_printf(text, " (%s)", share);
    }
    return g_string_free(text, FALSE);
}

static void put_sizes(Grid *grid, const View *view, const GroupRow *row)
{
    put_cost(grid, view, "blocks", row, PROFILE_TOT_BK);
    put_lifetime(grid, row);
    grid_put(grid, "sizes in bytes", GRID_PROSE, describe_sizes(row));
}

static void put_unused(Grid *grid, const View *view, const GroupRow *row)
{
    put_cost(grid, view, "bytes", row, PROFILE_TOT_B);
    grid_put(grid, "untouched", GRID_FIGURE,
             terminal_format_share(row->blocks->untouched_bytes, row->self.of[PROFILE_TOT_B]));
    put_cost(grid, view, "read", row, PROFILE_RD_B);
    grid_put(grid, "idle blocks", GRID_FIGURE,
             terminal_format_count(row->blocks->untouched_blocks));
}

/* ---- Tables ---- */

typedef struct {
    const char *title;
    uint64_t (*weigh)(const GroupRow *row);
    void (*put_figures)(Grid *grid, const View *view, const GroupRow *row);
    ProfileEventId needs; /* if it is absent there is no table, and if unknown only a part */
    bool is_by_type;
    bool names_types;
} Section;

static const Section sections[] = {
    {"At the peak, by site", weigh_peak, put_peak, PROFILE_PEAK_B, false, true},
    {"At the peak, by type", weigh_peak, put_peak, PROFILE_PEAK_B, true, false},
    {"Still live at the end", weigh_live, put_live, PROFILE_CUR_B, false, true},
    {"Short-lived blocks (life in instructions)", weigh_short_lived, put_short_lived, PROFILE_CUR_B,
     false, true},
    {"Growth by realloc", weigh_resized, put_resized, PROFILE_TOT_B, false, true},
    {"Sizes and lifetimes", weigh_blocks, put_sizes, PROFILE_TOT_B, false, false},
    {"Never or barely used", weigh_unused, put_unused, PROFILE_RD_B, false, true},
};

static int compare_weights(const void *left, const void *right, void *data)
{
    const Section *section = data;
    const uint64_t first = section->weigh(*(GroupRow *const *)left);
    const uint64_t second = section->weigh(*(GroupRow *const *)right);
    return (first < second) - (first > second);
}

static void print_heading(const char *title)
{
    putchar('\n');
    terminal_wrap(stdout, TERMINAL_BOLD, "%s", title);
}

static void print_section(const Heap *heap, const Section *section)
{
    const View *view = heap->view;
    if (!view->profile->events[section->needs].is_present)
        return;
    const Grouping *grouping = section->is_by_type ? heap->types : heap->sites;
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (uint32_t index = 0; index < grouping->count; index++)
        if (section->weigh(&grouping->rows[index]))
            g_ptr_array_add(rows, &grouping->rows[index]);
    g_ptr_array_sort_with_data(rows, compare_weights, (void *)section);

    g_autoptr(Grid) grid = grid_new();
    for (guint index = 0; index < MIN(rows->len, heap->top); index++) {
        const GroupRow *row = rows->pdata[index];
        section->put_figures(grid, view, row);
        grid_put(grid, group_by_names[grouping->by], view_find_grid_kind(grouping->by),
                 view_name_row(view, grouping, row));
        if (section->names_types)
            grid_put(grid, "type", GRID_TYPE, view_name_shares(view, grouping, row));
        grid_end_row(grid);
    }
    print_heading(section->title);
    grid_print(grid, stdout);
    view_print_omitted(rows->len - MIN(rows->len, heap->top), stdout);
    if (!group_is_known(&view->totals, section->needs))
        puts("unknown for some of the heap");
    else if (rows->len == 0)
        puts("none");
}

static void print_collections(const Heap *heap)
{
    const View *view = heap->view;
    Collections total;
    g_autoptr(GArray) sites = collections_list(view->profile, &total);
    if (sites->len == 0)
        return;
    g_autoptr(Grid) grid = grid_new();
    for (guint index = 0; index < MIN(sites->len, heap->top); index++) {
        const Collections *site = &g_array_index(sites, Collections, index);
        grid_put(grid, "collections", GRID_FIGURE, terminal_format_count(site->count));
        grid_put(grid, "instructions", GRID_FIGURE, terminal_format_count(site->instructions));
        grid_put(grid, "%", GRID_FIGURE,
                 terminal_format_share(site->instructions, view->totals.of[PROFILE_IR]));
        grid_put(grid, "site", GRID_SITE, view_name_place(view, site->site));
        grid_end_row(grid);
    }
    print_heading("What set off collections");
    grid_print(grid, stdout);
    view_print_omitted(sites->len - MIN(sites->len, heap->top), stdout);
}

/* ---- Timelines ---- */

static int compare_peaks(const void *left, const void *right, void *data)
{
    const ProfileProcess *processes = data;
    const uint64_t first = processes[*(const uint32_t *)left].peak_bytes;
    const uint64_t second = processes[*(const uint32_t *)right].peak_bytes;
    return (first < second) - (first > second);
}

/* The ids of the processes that have a timeline, the highest peak first. */
static GArray *list_timelines(const Profile *profile)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t index = 1; index < profile->timeline.count; index++) {
        const uint32_t id = profile->timeline.at[index].process;
        if (id != profile->timeline.at[index - 1].process && profile->processes.at[id].peak_bytes)
            g_array_append_val(ids, id);
    }
    g_array_sort_with_data(ids, compare_peaks, profile->processes.at);
    return ids;
}

static void print_timeline(const Heap *heap)
{
    const View *view = heap->view;
    const Profile *profile = view->profile;
    if (profile->events[PROFILE_PEAK_B].unknown_heaps) {
        print_heading("Live bytes over time");
        puts("unknown");
        return;
    }
    g_autoptr(GArray) ids = list_timelines(profile);
    if (ids->len == 0)
        return;
    const uint32_t id = g_array_index(ids, uint32_t, 0);
    const ProfileProcess *process = &profile->processes.at[id];
    g_autoptr(GString) title = g_string_new("Live bytes over time");
    if (ids->len > 1)
        g_string_append_printf(title, ", in process %u, the largest of %u (see --process)",
                               process->pid, ids->len);
    else if (process->peak_bytes != view->totals.of[PROFILE_PEAK_B])
        g_string_append(title, ", of all blocks: filters do not apply");
    print_heading(title->str);
    chart_print_timeline(profile, id, stdout);
    g_autofree char *bytes = terminal_format_many(process->peak_bytes, "byte");
    g_autofree char *time = terminal_format_many(process->peak_time, "instruction");
    terminal_wrap(stdout, TERMINAL_PLAIN, "The peak (^) is %s, after %s.", bytes, time);
    growth_print_layers(view, id, heap->top, stdout);
}

/* ---- JSON ---- */

static void describe_timelines(json_object *head, const View *view)
{
    const Profile *profile = view->profile;
    json_object *processes = members_put_array(head, "processes");
    if (profile->events[PROFILE_PEAK_B].unknown_heaps)
        return;
    json_object *samples = NULL;
    for (uint32_t index = 1; index < profile->timeline.count; index++) {
        const ProfileSample *sample = &profile->timeline.at[index];
        if (sample->process != sample[-1].process) {
            const ProfileProcess *process = &profile->processes.at[sample->process];
            json_object *record = members_append_object(processes);
            members_put_number(record, "pid", process->pid);
            members_put_text(record, "command", process->command);
            members_put_number(record, "peakBytes", process->peak_bytes);
            members_put_number(record, "peakTime", process->peak_time);
            growth_describe_layers(record, view, sample->process);
            samples = members_put_array(record, "timeline");
        }
        json_object *record = members_append_object(samples);
        members_put_number(record, "time", sample->time);
        members_put_number(record, "bytes", sample->bytes);
    }
}

static void describe_collections(json_object *head, const View *view)
{
    Collections total;
    g_autoptr(GArray) sites = collections_list(view->profile, &total);
    json_object *collections = json_object_new_object();
    members_put(head, "collections", collections);
    members_put_number(collections, "count", total.count);
    members_put_number(collections, "Ir", total.instructions);
    json_object *array = members_put_array(collections, "sites");
    for (guint index = 0; index < sites->len; index++) {
        const Collections *site = &g_array_index(sites, Collections, index);
        json_object *record = members_append_object(array);
        g_autofree char *name = view_name_place(view, site->site);
        members_put_text(record, "name", name);
        records_put_location(record, view->profile,
                             view->profile->locations.at[site->site.location]);
        members_put_number(record, "count", site->count);
        members_put_number(record, "Ir", site->instructions);
    }
}

static void print_records(const Heap *heap, bool is_csv)
{
    const View *view = heap->view;
    json_object *head = describe_view(view);
    g_autoptr(Grouping) kinds = group_profile(view->profile, GROUP_HEAP, NULL);
    group_keep_block_heaps(kinds);
    json_object *array = members_put_array(head, "heaps");
    for (uint32_t index = 0; index < kinds->count; index++)
        json_object_array_add(array, describe_row(view, kinds, &kinds->rows[index]));
    footprint_describe(head, view);
    describe_collections(head, view);
    describe_timelines(head, view);
    growth_describe_sites(head, view);
    describe_print_rows(view, heap->sites, heap->top, is_csv, head);
}

/* ---- The command ---- */

static void print_text(const Heap *heap)
{
    view_print_title(heap->view, stdout);
    summary_print_totals(heap->view, true, stdout);
    view_print_notes(heap->view, stdout);
    if (heap->sites->count == 0)
        return;
    growth_print_sites(heap->view, heap->is_filtered, heap->top, stdout);
    print_timeline(heap);
    for (size_t index = 0; index < G_N_ELEMENTS(sections); index++)
        print_section(heap, &sections[index]);
    print_collections(heap);
    footprint_print_mappers(heap->view, true, heap->top, stdout);
}

static int run_heap(char **arguments)
{
    g_auto(ViewOptions) options = {0};
    const GOptionEntry entries[] = {
        VIEW_TOP_OPTION(options),
        VIEW_FORMAT_OPTION(options),
        VIEW_NAMES_OPTION(options),
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) files =
        input_parse_options(&options.input, &heap_command, arguments, entries, &error);
    const ViewFormat format = view_choose_format(&options, VIEW_CSV, &error);
    const uint32_t top = view_choose_top(&options, format, USUAL_ROWS, &error);

    g_auto(View) view = {0};
    if (error || !view_load(&view, &options, format, files, &error) ||
        !view_require_stacks(&view, "a view of the heap", &error))
        return cli_report(error);
    g_autoptr(Grouping) sites = group_profile(view.profile, GROUP_SITE, NULL);
    g_autoptr(Grouping) types = group_profile(view.profile, GROUP_TYPE, NULL);
    group_sort(sites, PROFILE_TOT_B, false);
    const Heap heap = {&view, sites, types, top, input_has_filters(&options.input)};
    if (format == VIEW_TEXT)
        print_text(&heap);
    else
        print_records(&heap, format == VIEW_CSV);
    return 0;
}

const Command heap_command = {
    .name = "heap",
    .operands = "[FILE...]",
    .summary = "Show the heap over time, its peak, its leftovers and its waste",
    .details = "It lists what is live at the peak and at the end, short-lived blocks, growth by\n"
               "realloc, sizes and lifetimes, and what set off garbage collections. After a run\n"
               "with --access=yes it also lists the blocks that were never or barely used.\n"
               "Given three or more dumps of a process, it ranks the sites that keep growing.",
    .examples = "  vgprof heap\n"
                "  vgprof heap --heap=GC --top=20\n"
                "  vgprof heap --min-size=1M --format=json",
    .run = run_heap,
};
