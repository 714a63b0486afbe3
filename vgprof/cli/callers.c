#include "config.h"

#include "cli/describe.h"
#include "profile/neighbours.h"

enum { USUAL_ROWS = 15 };

typedef struct {
    const View *view;
    uint32_t event;
    uint32_t top; /* of functions, and of the callers and the callees of each */
    bool knows_costs;
    Neighbours neighbours;
    uint32_t *first_neighbour; /* by function */
} Callers;

typedef struct {
    const Neighbour *rows;
    uint32_t count;
    uint32_t omitted;
} Side;

static Side find_side(const Callers *callers, uint32_t function, NeighbourRole role)
{
    const Neighbour *const end = callers->neighbours.at + callers->neighbours.count;
    const Neighbour *row = callers->neighbours.at + callers->first_neighbour[function];
    while (row < end && row->of == function && row->role < role)
        row++;
    Side side = {.rows = row};
    for (; row < end && row->of == function && row->role == role; row++)
        ++*(side.count < callers->top ? &side.count : &side.omitted);
    return side;
}

/* ---- Text ---- */

/* Takes over `calls` and `name`. */
static void put_row(Grid *grid, const Callers *callers, const char *role, const uint64_t *cost,
                    char *calls, char *name)
{
    const View *view = callers->view;
    grid_put(grid, "role", GRID_PROSE, g_strdup(role));
    grid_put(grid, view->profile->events[callers->event].name, GRID_FIGURE,
             cost ? terminal_format_count(*cost) : g_strdup(*role ? "unknown" : ""));
    grid_put(grid, "%", GRID_FIGURE,
             cost ? terminal_format_share(*cost, view->totals.of[callers->event]) : NULL);
    grid_put(grid, "calls", GRID_FIGURE, calls);
    grid_put(grid, "function", GRID_FUNCTION, name);
    grid_end_row(grid);
}

static void put_side(Grid *grid, const Callers *callers, uint32_t function, NeighbourRole role)
{
    const Side side = find_side(callers, function, role);
    for (const Neighbour *row = side.rows; row < side.rows + side.count; row++) {
        g_autofree char *name =
            view_name_place(callers->view, (StackPlace){row->function, row->location});
        put_row(grid, callers, role == NEIGHBOUR_CALLER ? "caller" : "callee",
                callers->knows_costs ? &row->cost : NULL,
                view_format_calls(row->calls, row->is_called, row->is_inlined),
                g_strconcat("  ", row->function ? name : "(start of a stack)", NULL));
    }
    if (side.omitted) {
        grid_style_row(grid, TERMINAL_FAINT);
        put_row(grid, callers, "", NULL, NULL, g_strdup_printf("  (%u more)", side.omitted));
    }
}

static bool exceeds_inclusive(const Callers *callers, const GroupRow *row)
{
    const Side side = find_side(callers, row->function, NEIGHBOUR_CALLEE);
    uint64_t sum = row->self.of[callers->event];
    for (uint32_t index = 0; index < side.count + side.omitted; index++)
        sum += side.rows[index].cost;
    return callers->view->profile->flat && sum > row->inclusive.of[callers->event];
}

static void print_function(const Callers *callers, const GroupRow *row)
{
    g_autoptr(Grid) grid = grid_new();
    put_side(grid, callers, row->function, NEIGHBOUR_CALLER);
    grid_style_row(grid, TERMINAL_BOLD);
    put_row(grid, callers, row->inclusive.doubts ? "inclusive ?" : "inclusive",
            &row->inclusive.of[callers->event],
            view_format_calls(row->calls, row->is_called, row->is_inlined),
            g_strdup(callers->view->names[row->function]));
    put_row(grid, callers, "self", &row->self.of[callers->event], NULL, NULL);
    put_side(grid, callers, row->function, NEIGHBOUR_CALLEE);
    putchar('\n');
    grid_print(grid, stdout);

    view_explain_inexact(row->inclusive.doubts);
    if (callers->knows_costs && exceeds_inclusive(callers, row))
        terminal_wrap(stdout, TERMINAL_PLAIN,
                      "It is recursive and the file has no stacks, so its own cost and its "
                      "callees' overlap.");
    const uint32_t flags = callers->view->profile->functions.at[row->function].flags;
    if (flags & PROFILE_FUNCTION_ALLOCATOR &&
        !profile_is_code_event(callers->view->profile, callers->event))
        terminal_wrap(
            stdout, TERMINAL_PLAIN,
            "Heap events belong to an allocator's callers: see 'vgprof report --by=site'.");
}

/* ---- JSON and CSV ---- */

static json_object *describe(const Callers *callers, uint32_t of, const char *role,
                             StackPlace place)
{
    const View *view = callers->view;
    json_object *record = json_object_new_object();
    members_put_text(record, "of", view->names[of]);
    members_put_text(record, "role", role);
    members_put_text(record, "name", place.function ? view->names[place.function] : NULL);
    records_put_location(record, view->profile, view->profile->locations.at[place.location]);
    return record;
}

static void add_side(Records *records, const Callers *callers, const GroupRow *of,
                     NeighbourRole role)
{
    const uint32_t function = of->function;
    const Side side = find_side(callers, function, role);
    for (const Neighbour *row = side.rows; row < side.rows + side.count; row++) {
        json_object *record =
            describe(callers, function, role == NEIGHBOUR_CALLER ? "caller" : "callee",
                     (StackPlace){row->function, row->location});
        members_put_if_known(record, "cost", row->cost, callers->knows_costs);
        members_put_if_known(record, "calls", row->calls, row->is_called);
        members_put_flag(record, "inexact", of->inclusive.doubts);
        records_add(records, record);
    }
}

static void add_function(Records *records, const Callers *callers, const GroupRow *row)
{
    add_side(records, callers, row, NEIGHBOUR_CALLER);
    const GroupCosts *const costs[] = {&row->inclusive, &row->self};
    for (size_t index = 0; index < G_N_ELEMENTS(costs); index++) {
        json_object *record = describe(callers, row->function, index ? "self" : "inclusive",
                                       (StackPlace){row->function, 0});
        members_put_number(record, "cost", costs[index]->of[callers->event]);
        members_put_if_known(record, "calls", row->calls, row->is_called);
        members_put_flag(record, "inexact", costs[index]->doubts);
        records_add(records, record);
    }
    add_side(records, callers, row, NEIGHBOUR_CALLEE);
}

/* ---- The command ---- */

/* How many records --top leaves out. */
static uint64_t count_omitted(const Callers *callers, const Grouping *functions, const bool *chosen)
{
    uint64_t omitted = 0;
    uint32_t count = 0;
    for (const GroupRow *row = functions->rows; row < functions->rows + functions->count; row++) {
        if (!chosen[row->function])
            continue;
        const Side above = find_side(callers, row->function, NEIGHBOUR_CALLER);
        const Side below = find_side(callers, row->function, NEIGHBOUR_CALLEE);
        omitted += above.omitted + below.omitted;
        if (count++ >= callers->top)
            omitted += above.count + below.count + 2; /* "inclusive" and "self" */
    }
    return omitted;
}

static void print_functions(const Callers *callers, const bool *chosen, ViewFormat format)
{
    const View *view = callers->view;
    g_autoptr(Grouping) functions = group_profile(view->profile, GROUP_FUNCTION, NULL);
    group_sort(functions, callers->event, true);
    Records records = {0};
    if (format == VIEW_TEXT) {
        view_print_head(view, &(ViewEvents){{callers->event}, 1});
    } else {
        json_object *head = describe_view(view);
        members_put_text(head, "event", view->profile->events[callers->event].name);
        members_put_number(head, "omittedRows", count_omitted(callers, functions, chosen));
        records = records_begin(format == VIEW_CSV, head);
    }
    uint32_t count = 0;
    for (const GroupRow *row = functions->rows; row < functions->rows + functions->count; row++) {
        if (!chosen[row->function] || count++ >= callers->top)
            continue;
        if (format == VIEW_TEXT)
            print_function(callers, row);
        else
            add_function(&records, callers, row);
    }
    if (format != VIEW_TEXT)
        records_end(&records, "of,role,name,file,line,cost,calls,inexact");
    else if (count == 0)
        puts("\nIt has no costs here.");
    else if (count > callers->top)
        printf("\n%u more functions match; --top=0 shows all\n", count - callers->top);
}

static int run_callers(char **arguments)
{
    g_auto(ViewOptions) options = {0};
    gboolean by_line = FALSE;
    const GOptionEntry entries[] = {
        VIEW_EVENT_OPTION(options),
        VIEW_FLAG_OPTION("lines", by_line, "Give each line that calls a row of its own"),
        VIEW_TOP_OPTION(options),
        VIEW_FORMAT_OPTION(options),
        VIEW_NAMES_OPTION(options),
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words =
        input_parse_options(&options.input, &callers_command, arguments, entries, &error);
    const ViewFormat format = view_choose_format(&options, VIEW_CSV, &error);
    const uint32_t top = view_choose_top(&options, format, USUAL_ROWS, &error);
    if (!words[0])
        profile_refuse(&error, "callers needs a function; try 'vgprof callers malloc'");

    g_auto(View) view = {0};
    uint32_t event = 0;
    if (error || !view_load(&view, &options, format, words + 1, &error) ||
        !view_choose_event(&view, &options, &event, &error))
        return cli_report(error);
    const Profile *profile = view.profile;
    g_autofree bool *chosen = pattern_select(profile, PATTERN_FUNCTION, words[0]);
    if (!chosen) {
        g_autofree char *cause = input_explain_mismatch(profile, PATTERN_FUNCTION, words[0]);
        profile_refuse(&error, "%s", cause);
        return cli_report(error);
    }

    g_autofree uint32_t *first_neighbour = g_new0(uint32_t, profile->functions.count);
    Callers callers = {
        .view = &view,
        .event = event,
        .top = top,
        .knows_costs = !profile->flat || !profile->flat->arc_costs_unknown,
        .neighbours = neighbours_find(profile, chosen, event, by_line),
        .first_neighbour = first_neighbour,
    };
    for (uint32_t id = callers.neighbours.count - 1; id > 0; id--)
        first_neighbour[callers.neighbours.at[id].of] = id;
    print_functions(&callers, chosen, format);
    table_clear(&callers.neighbours.any);
    return 0;
}

const Command callers_command = {
    .name = "callers",
    .operands = "FUNCTION [FILE...]",
    .summary = "Show who calls a function, and what it calls",
    .details = "FUNCTION is a name, with or without its scopes and parameters; * and ? are\n"
               "wildcards. The callers' costs add up to its inclusive cost, and so do its own\n"
               "cost and its callees'. A recursive call has no cost of its own.",
    .examples = "  vgprof callers malloc\n"
                "  vgprof callers 'Parser::*' --event=totB\n"
                "  vgprof callers --lines parse trace.log",
    .run = run_callers,
};
