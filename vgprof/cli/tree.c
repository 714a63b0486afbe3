#include "config.h"

#include "cli/describe.h"
#include "profile/call_tree.h"

/* Columns of the terminal that are kept from indentation, and the most levels that are indented. */
enum { RESERVED_COLUMNS = 60, FEWEST_LEVELS = 10, MOST_LEVELS = 100 };

typedef struct {
    const View *view;
    uint32_t event;
    bool is_top_down;
    double percent; /* the threshold */
    uint64_t least_cost;
    const GArray *rows;
} Tree;

/* Past `levels` the indentation starts again, and a number gives the depth. */
static char *draw_name(const Tree *tree, const CallTreeRow *row, uint32_t levels, int step)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%*s", (int)(row->depth % levels) * step, "");
    if (row->depth >= levels)
        g_string_append_printf(text, "[%u] ", row->depth);
    if (row->pruned)
        g_string_append_printf(text, "(%u more)", row->pruned);
    else
        g_string_append(text, tree->view->names[row->function]);
    return g_string_free(text, FALSE);
}

static void print_text(const Tree *tree)
{
    const View *view = tree->view;
    const size_t columns = terminal_count_columns(stdout);
    const uint32_t room = columns ? MAX(columns, RESERVED_COLUMNS) - RESERVED_COLUMNS : UINT32_MAX;
    const uint32_t levels = CLAMP(room, FEWEST_LEVELS, MOST_LEVELS);
    uint32_t deepest = 0;
    for (guint index = 0; index < tree->rows->len; index++)
        deepest = MAX(deepest, g_array_index(tree->rows, CallTreeRow, index).depth);

    g_autoptr(Grid) grid = grid_new();
    for (guint index = 0; index < tree->rows->len; index++) {
        const CallTreeRow *row = &g_array_index(tree->rows, CallTreeRow, index);
        if (row->pruned && row->cost < tree->least_cost)
            continue;
        const uint64_t total = view->totals.of[tree->event];
        grid_put(grid, view->profile->events[tree->event].name, GRID_FIGURE,
                 terminal_format_count(row->cost));
        grid_put(grid, "%", GRID_FIGURE, terminal_format_share(row->cost, total));
        if (tree->is_top_down) {
            grid_put(grid, "self %", GRID_FIGURE,
                     row->self ? terminal_format_share(row->self, total) : NULL);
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
    for (guint index = 0; index < tree->rows->len; index++) {
        const CallTreeRow *row = &g_array_index(tree->rows, CallTreeRow, index);
        json_object *record = json_object_new_object();
        members_put_text(record, "name", row->pruned ? NULL : tree->view->names[row->function]);
        members_put_number(record, "depth", row->depth);
        members_put_number(record, "cost", row->cost);
        if (tree->is_top_down) {
            members_put_if_known(record, "self", row->self, !row->pruned);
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
    g_auto(GStrv) files = input_parse_options(&options.input, &tree_command, arguments, entries);
    const ViewFormat format = view_choose_format(&options, VIEW_CSV);
    const double percent = threshold ? cli_parse_percent("--threshold", threshold) : 1;
    const uint64_t depth_limit = depth ? cli_parse_amount("--depth", depth) : 0;

    g_auto(View) view = view_load(&options, format, files);
    view_require_stacks(&view, "a call tree");
    const uint32_t event = view_choose_event(&view, &options, false);
    view_require_known(&view, event);
    const uint64_t least_cost = view_find_share(&view, event, percent);
    g_autoptr(GArray) rows =
        call_tree_list(view.profile, event, is_bottom_up ? CALL_TREE_BOTTOM_UP : CALL_TREE_TOP_DOWN,
                       least_cost, MIN(depth_limit, UINT32_MAX));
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
