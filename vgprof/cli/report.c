#include "config.h"

#include "cli/data_report.h"
#include "cli/describe.h"
#include "cli/rates.h"
#include "formats/open.h"
#include "profile/data_use.h"

enum { USUAL_ROWS = 20 };

typedef struct {
    const View *view;
    const Grouping *grouping;
    ViewEvents events; /* the first decides the order */
    bool is_inclusive;
    uint32_t top;
} Report;

static void put_cost(Grid *grid, const Report *report, const GroupRow *row, uint32_t event,
                     bool is_inclusive, bool has_share)
{
    const GroupCosts *costs = is_inclusive ? &row->inclusive : &row->self;
    const char *kind = !report->grouping->has_inclusive ? "" : is_inclusive ? "incl. " : "self ";
    g_autofree char *title = g_strconcat(kind, report->view->profile->events[event].name, NULL);
    grid_put(grid, title, GRID_FIGURE, view_format_cost(report->view, costs, event, false));
    if (has_share)
        grid_put(grid, "%", GRID_FIGURE, view_format_share(report->view, costs, event));
}

static void put_row(Grid *grid, const Report *report, const GroupRow *row)
{
    const Grouping *grouping = report->grouping;
    const ViewEvents *events = &report->events;
    for (uint32_t index = 0; index < events->count; index++)
        put_cost(grid, report, row, events->of[index], report->is_inclusive, index == 0);
    if (events->count == 1 && grouping->has_inclusive)
        put_cost(grid, report, row, events->of[0], !report->is_inclusive, true);
    if (!row->blocks)
        rates_put(grid, report->view, report->is_inclusive ? &row->inclusive : &row->self,
                  events->of[0]);
    if (grouping->by == GROUP_FUNCTION)
        grid_put(grid, "calls", GRID_FIGURE,
                 view_format_calls(row->calls, row->is_called, row->is_inlined));
    const bool lacks_line = grouping->by == GROUP_LINE && !row->location;
    grid_put(grid, group_by_names[grouping->by], view_find_grid_kind(grouping->by),
             lacks_line ? g_strdup("(no line)") : view_name_row(report->view, grouping, row));
    if (grouping->by == GROUP_LINE)
        grid_put(grid, "function", GRID_FUNCTION, g_strdup(report->view->names[row->function]));
    if (row->blocks)
        grid_put(grid, grouping->by == GROUP_SITE ? "type" : "evidence", GRID_TYPE,
                 view_name_shares(report->view, grouping, row));
    grid_end_row(grid);
}

static bool has_cost(const Report *report, const GroupRow *row)
{
    for (uint32_t index = 0; index < report->events.count; index++) {
        const uint32_t event = report->events.of[index];
        if (row->self.of[event] || row->inclusive.of[event] ||
            (row->self.unknown | row->self.partial) & EVENT_BIT(event))
            return true;
    }
    return false;
}

static void print_text(const Report *report)
{
    g_autoptr(Grid) grid = grid_new();
    uint32_t count = 0;
    uint8_t doubts = 0;
    EventSet partial = 0;
    for (uint32_t index = 0; index < report->grouping->count; index++) {
        const GroupRow *row = &report->grouping->rows[index];
        if (has_cost(report, row) && count++ < report->top) {
            put_row(grid, report, row);
            doubts |= row->inclusive.doubts;
            partial |= row->self.partial;
        }
    }
    view_print_head(report->view, &report->events);
    if (count)
        putchar('\n');
    grid_print(grid, stdout);
    view_print_omitted(count - MIN(count, report->top), stdout);
    if (report->is_inclusive || report->events.count == 1)
        view_explain_inexact(doubts);
    for (uint32_t index = 0; index < report->events.count; index++)
        if (partial & EVENT_BIT(report->events.of[index]))
            terminal_wrap(stdout, TERMINAL_FAINT,
                          "A cost with ≥ lacks the calls that also handled other types. They are "
                          "under (untyped).");
}

/* A large profile has its plain table by function ready made. */
static bool load(View *view, const ViewOptions *options, ViewFormat format, char *const *named,
                 GroupBy by, GError **error)
{
    g_auto(GStrv) files = input_choose_files(named, error);
    if (!files)
        return false;
    const bool is_plain = by == GROUP_FUNCTION && !files[1] && !input_has_filters(&options->input);
    Profile *digest = is_plain ? formats_open_digest(files[0]) : NULL;
    if (digest)
        *view = view_make(digest, files[0], view_wants_full_names(options, format));
    return digest || view_load(view, options, format, files, error);
}

static ViewEvents choose_block_events(const Profile *profile, GroupBy by)
{
    if (by == GROUP_HEAP || !data_use_events(profile) || data_use_unknown_events(profile))
        return (ViewEvents){{PROFILE_TOT_B, PROFILE_TOT_BK, PROFILE_PEAK_B}, 3};
    return (ViewEvents){{profile_find_event(profile, "D1mr"), profile_find_event(profile, "D1mw"),
                         profile_find_event(profile, "DLmr"), PROFILE_TOT_B, PROFILE_TOT_BK},
                        5};
}

static int run_report(char **arguments)
{
    g_auto(ViewOptions) options = {0};
    g_autofree char *key = NULL;
    gboolean is_inclusive = FALSE;
    const GOptionEntry entries[] = {
        VIEW_TEXT_OPTION("by", key, "What a row is (default: function)", "KEY"),
        VIEW_TEXT_OPTION("event", options.event, "The costs to show; the first sorts", "EVENT,..."),
        VIEW_FLAG_OPTION("inclusive", is_inclusive, "Sort by the cost with callees"),
        VIEW_TOP_OPTION(options),
        VIEW_FORMAT_OPTION(options),
        VIEW_NAMES_OPTION(options),
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) files =
        input_parse_options(&options.input, &report_command, arguments, entries, &error);
    const int by = key ? cli_choose("key", key, group_by_names, &error) : GROUP_FUNCTION;
    if (group_is_of_fields(by) && is_inclusive)
        profile_refuse(&error, "--inclusive applies to functions, lines, files and objects");
    const ViewFormat format = view_choose_format(&options, VIEW_CSV, &error);
    const uint32_t top = view_choose_top(&options, format, USUAL_ROWS, &error);

    g_auto(View) view = {0};
    if (error || !load(&view, &options, format, files, by, &error))
        return cli_report(error);
    if (group_is_of_fields(by))
        return (by == GROUP_FIELD ? data_report_fields : data_report_accesses)(&view, &options,
                                                                               format, &error)
                   ? 0
                   : cli_report(error);
    g_autoptr(Grouping) grouping = view_group(&view, by, &error);
    Report report = {.view = &view, .grouping = grouping, .is_inclusive = is_inclusive, .top = top};
    if (!grouping || (is_inclusive && !view_require_inclusive(&view, grouping, &error)) ||
        !view_choose_events(&view, &options, group_is_of_blocks(by), &report.events, &error))
        return cli_report(error);
    if (!options.event && group_is_of_blocks(by))
        report.events = choose_block_events(view.profile, by);
    group_sort(grouping, report.events.of[0], is_inclusive);
    if (format == VIEW_TEXT)
        print_text(&report);
    else
        describe_print_rows(&view, grouping, top, format == VIEW_CSV, describe_view(&view));
    return 0;
}

const Command report_command = {
    .name = "report",
    .operands = "[FILE...]",
    .summary = "List the costliest functions, lines, allocation sites or types",
    .details = "KEY is function, line, file, object, site, type, heap, thread or process.\n"
               "After --access=yes --cache-sim=yes it may also be field, for the reads, writes\n"
               "and misses of each type's fields, or access, for the lines that made them.\n"
               "A site is the innermost line of your own code on an allocation's stack.\n"
               "A temporary block is one that is freed before its thread's next allocation.\n"
               "\n"
               "Several files are added up. With none, the newest run here is read.",
    .lists_events = true,
    .examples = "  vgprof report\n"
                "  vgprof report --inclusive --hide-system\n"
                "  vgprof report --by=site --event=allocIr,totBk\n"
                "  vgprof report --by=field --type=Particle\n"
                "  vgprof report --by=type --format=csv > types.csv",
    .run = run_report,
};
