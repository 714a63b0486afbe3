#include "config.h"

#include "cli/describe.h"
#include "profile/merged_tree.h"

/* Columns of the terminal that are kept from indentation, and the most levels that are indented. */
enum { RESERVED_COLUMNS = 60, FEWEST_LEVELS = 10, MOST_LEVELS = 100 };

typedef struct {
    const View *view;
    uint32_t event;
    bool is_top_down;
    double percent; /* the threshold */
    uint64_t least_cost;
    const GArray *rows; /* MergedRow; the first is the whole, and is not shown */
} Tree;

/* Past `levels` the indentation starts again, and a number gives the depth. */
static char *draw_name(const Tree *tree, const MergedRow *row, uint32_t levels, int step)
{
    const uint32_t depth = row->depth - 1;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%*s", (int)(depth % levels) * step, "");
    if (depth >= levels)
        g_string_append_printf(text, "[%u] ", depth);
    if (row->pruned)
        g_string_append_printf(text, "(%u more)", row->pruned);
    else
        g_string_append(text, tree->view->names[row->frame]);
    return g_string_free(text, FALSE);
}

static void print_text(const Tree *tree)
{
    const View *view = tree->view;
    const size_t columns = terminal_count_columns(stdout);
    const uint32_t room = columns ? MAX(columns, RESERVED_COLUMNS) - RESERVED_COLUMNS : UINT32_MAX;
    const uint32_t levels = CLAMP(room, FEWEST_LEVELS, MOST_LEVELS);
    uint32_t deepest = 0;
    for (guint index = 1; index < tree->rows->len; index++)
        deepest = MAX(deepest, g_array_index(tree->rows, MergedRow, index).depth - 1);

    g_autoptr(Grid) grid = grid_new();
    for (guint index = 1; index < tree->rows->len; index++) {
        const MergedRow *row = &g_array_index(tree->rows, MergedRow, index);
        if (row->pruned && row->inclusive[0] < tree->least_cost)
            continue;
        const uint64_t total = view->totals.of[tree->event];
        grid_put(grid, view->profile->events[tree->event].name, GRID_FIGURE,
                 terminal_format_count(row->inclusive[0]));
        grid_put(grid, "%", GRID_FIGURE, terminal_format_share(row->inclusive[0], total));
        if (tree->is_top_down) {
            grid_put(grid, "self %", GRID_FIGURE,
                     row->own[0] && !row->pruned ? terminal_format_share(row->own[0], total)
                                                 : NULL);
            grid_put(grid, "calls", GRID_FIGURE,
                     row->pruned ? NULL : view_format_calls(row->calls, row->is_called, true));
        }
        grid_put(grid,
                 tree->is_top_down ? "function, then its callees" : "function, then its callers",
                 GRID_FUNCTION, draw_name(tree, row, levels, deepest > room / 2 ? 1 : 2));
        grid_style_row(grid, row->pruned ? TERMINAL_FAINT : TERMINAL_PLAIN);
        grid_end_row(grid);
    }
    view_print_head(view, &(ViewEvents){{tree->event}, 1});
    if (tree->least_cost > 1)
        terminal_wrap(stdout, TERMINAL_PLAIN, "Branches below %g%% are pruned.", tree->percent);
    putchar('\n');
    grid_print(grid, stdout);
}

static void print_records(const Tree *tree, bool is_csv)
{
    json_object *head = describe_view(tree->view);
    members_put_text(head, "event", tree->view->profile->events[tree->event].name);
    Records records = records_begin(is_csv, head);
    for (guint index = 1; index < tree->rows->len; index++) {
        const MergedRow *row = &g_array_index(tree->rows, MergedRow, index);
        json_object *record = json_object_new_object();
        members_put_text(record, "name", row->pruned ? NULL : tree->view->names[row->frame]);
        members_put_number(record, "depth", row->depth - 1);
        members_put_number(record, "cost", row->inclusive[0]);
        if (tree->is_top_down) {
            members_put_if_known(record, "self", row->own[0], !row->pruned);
            members_put_if_known(record, "calls", row->calls, row->is_called);
        }
        members_put_number(record, "pruned", row->pruned);
        records_add(&records, record);
    }
    records_end(&records, "name,depth,cost");
}

static int run_tree(char **arguments)
{
    g_auto(ViewOptions) options = {0};
    g_autofree char *threshold = NULL;
    g_autofree char *depth = NULL;
    gboolean is_bottom_up = FALSE;
    const GOptionEntry entries[] = {
        VIEW_EVENT_OPTION(options),
        VIEW_FLAG_OPTION("bottom-up", is_bottom_up, "Go from the costs to their callers"),
        VIEW_TEXT_OPTION("threshold", threshold, "Prune smaller branches (default: 1)", "PERCENT"),
        VIEW_TEXT_OPTION("depth", depth, "Prune below N levels", "N"),
        VIEW_FORMAT_OPTION(options),
        VIEW_NAMES_OPTION(options),
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) files =
        input_parse_options(&options.input, &tree_command, arguments, entries, &error);
    const ViewFormat format = view_choose_format(&options, VIEW_CSV, &error);
    const double percent = threshold ? cli_parse_percent("--threshold", threshold, &error) : 1;
    const uint64_t depth_limit = depth ? cli_parse_amount("--depth", depth, &error) : 0;

    g_auto(View) view = {0};
    uint32_t event = 0;
    if (error || !view_load(&view, &options, format, files, &error) ||
        !view_require_stacks(&view, "a call tree", &error) ||
        !view_choose_event(&view, &options, &event, &error))
        return cli_report(error);
    g_autoptr(MergedTree) merged = merged_tree_new(
        (MergedSide[MERGED_SIDES]){{.profile = view.profile}}, view.profile->functions.count,
        is_bottom_up ? MERGED_BOTTOM_UP : MERGED_TOP_DOWN);
    const MergedQuery query = {
        .event = view.profile->events[event].name,
        .share = percent / 100,
        .depth_limit = MIN(depth_limit, UINT32_MAX),
        .counts_calls = !is_bottom_up,
    };
    uint64_t least_cost = 0;
    g_autoptr(GArray) rows = merged_tree_list(merged, query, &least_cost);
    const Tree tree = {&view, event, !is_bottom_up, percent, least_cost, rows};
    if (format == VIEW_TEXT)
        print_text(&tree);
    else
        print_records(&tree, format == VIEW_CSV);
    return 0;
}

const Command tree_command = {
    .name = "tree",
    .operands = "[FILE...]",
    .summary = "Show the call tree, from the top or from the bottom",
    .details = "Threads are added up. A row \"(N more)\" stands for pruned branches that together\n"
               "reach the threshold.",
    .examples = "  vgprof tree --hide-system\n"
                "  vgprof tree --bottom-up --focus=malloc\n"
                "  vgprof tree --event=peakB --threshold=5",
    .run = run_tree,
};
