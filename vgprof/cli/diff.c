#include "config.h"

#include <string.h>

#include "cli/data_report.h"
#include "cli/gate.h"
#include "profile/caches.h"
#include "profile/derive.h"

enum { USUAL_ROWS = 10, CULPRIT_ROWS = 5 };

/* ---- What to compare ---- */

typedef struct {
    View views[DIFF_SIDES];
    ProfileCosts doubts[DIFF_SIDES];
    ViewFormat format;
    uint32_t top;
    GArray *gates;
    GArray *tables; /* Changes */
    /* Two dumps of one run. What matters then is what stayed live, since the other events are of
     * different intervals. */
    bool is_of_one_run;
} Diff;

static void diff_clear(Diff *diff)
{
    g_array_unref(diff->gates);
    g_clear_pointer(&diff->tables, g_array_unref);
    for (int side = 0; side < DIFF_SIDES; side++)
        view_clear(&diff->views[side]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Diff, diff_clear)

static bool has_sites(const Diff *diff)
{
    return !diff->views[DIFF_OLD].profile->flat && !diff->views[DIFF_NEW].profile->flat;
}

/* Where one looks for the cause: allocations by site, the rest by function. */
static ChangeQuery choose_key(const Diff *diff, const char *event)
{
    const Profile *new = diff->views[DIFF_NEW].profile;
    const bool is_of_heap =
        has_sites(diff) && !profile_is_code_event(new, MAX(profile_find_event(new, event), 0));
    return (ChangeQuery){is_of_heap ? GROUP_SITE : GROUP_FUNCTION, event, false};
}

/* The first event of the new profile, starting at `first`, that the old one has too; or `first`. */
static uint32_t find_shared_event(const Diff *diff, uint32_t first)
{
    const Profile *new = diff->views[DIFF_NEW].profile;
    for (uint32_t event = first; event < new->event_count; event++)
        if (new->events[event].is_present &&
            profile_find_event(diff->views[DIFF_OLD].profile, new->events[event].name) >= 0)
            return event;
    return first;
}

static bool has_peak_moved(const Diff *diff)
{
    const Change peak = changes_of_total(diff->views, event_table[PROFILE_PEAK_B].name);
    return peak.is_known && peak.costs[DIFF_OLD] != peak.costs[DIFF_NEW];
}

/* Turns the default event of a view into those of a comparison. With `is_open`, the user has not
 * said what a row is either, so there may be several tables. */
static void choose_default_events(const Diff *diff, ViewEvents *events, bool is_open)
{
    if (events->of[0] == derive_find_main_event(diff->views[DIFF_NEW].profile) &&
        derive_find_main_event(diff->views[DIFF_OLD].profile) == PROFILE_IR)
        events->of[0] = PROFILE_IR;
    events->of[0] = find_shared_event(diff, events->of[0]);
    if (!has_sites(diff))
        return;
    if (diff->is_of_one_run)
        events->of[0] = PROFILE_CUR_B;
    if (is_open && (events->of[0] == PROFILE_IR ||
                    diff->views[DIFF_NEW].profile->events[events->of[0]].formula))
        events->of[events->count++] = PROFILE_TOT_B;
    if (is_open && has_peak_moved(diff))
        events->of[events->count++] = PROFILE_PEAK_B;
}

static bool is_for_people(const Diff *diff)
{
    return diff->format == VIEW_TEXT || diff->format == VIEW_MARKDOWN;
}

/* `by` is negative if it was not given. */
static bool find_tables(Diff *diff, const ViewOptions *options, int by, bool is_inclusive,
                        GError **error)
{
    const View *new = &diff->views[DIFF_NEW];
    const bool is_of_blocks = by >= 0 && by != CHANGES_BY_STACK && group_is_of_blocks(by);
    if (group_is_of_fields(by) && !view_require_data(&diff->views[DIFF_OLD], error))
        return false;
    ViewEvents events;
    if (group_is_of_fields(by)
            ? !data_report_choose_events(new, options, is_for_people(diff) ? "D1mr,D1mw" : "D1mr",
                                         &events, error)
            : !view_choose_events(new, options, is_of_blocks, &events, error))
        return false;
    if (!options->event && !group_is_of_fields(by))
        choose_default_events(diff, &events, by < 0 && !is_inclusive && is_for_people(diff));

    diff->tables = g_array_new(FALSE, FALSE, sizeof(Changes));
    g_array_set_clear_func(diff->tables, (GDestroyNotify)changes_clear);
    for (uint32_t index = 0; index < events.count; index++) {
        ChangeQuery query = choose_key(diff, new->profile->events[events.of[index]].name);
        if (by >= 0 || is_inclusive)
            query.by = by >= 0 ? by : GROUP_FUNCTION;
        query.is_inclusive = is_inclusive;
        g_array_set_size(diff->tables, index + 1);
        if (!changes_find(&g_array_index(diff->tables, Changes, index), diff->views, query, error))
            return false;
    }
    return true;
}

/* The gate has been judged, so both profiles have its event. */
static Changes find_causes(const Diff *diff, const Gate *gate)
{
    Changes causes;
    changes_find(&causes, diff->views, choose_key(diff, gate->event), NULL);
    return causes;
}

/* ---- Text and Markdown ---- */

static void print_grid(const Diff *diff, const Grid *grid)
{
    if (diff->format == VIEW_MARKDOWN)
        putchar('\n');
    (diff->format == VIEW_MARKDOWN ? grid_print_markdown : grid_print)(grid, stdout);
}

static void print_head(const Diff *diff)
{
    for (int side = 0; side < DIFF_SIDES; side++) {
        const View *view = &diff->views[side];
        const char *label = side == DIFF_OLD ? "old" : "new";
        g_autofree char *quoted = grid_quote_markdown(view->name);
        if (diff->format == VIEW_MARKDOWN)
            printf(side == DIFF_OLD ? "### vgprof: %s" : " to %s\n", quoted);
        else
            terminal_print(stdout, TERMINAL_BOLD, "%s: %s", label, view->name);
    }
    g_auto(GStrv) old_notes = profile_list_notes(diff->views[DIFF_OLD].profile);
    g_auto(GStrv) new_notes = profile_list_notes(diff->views[DIFF_NEW].profile);
    char **const notes[DIFF_SIDES] = {old_notes, new_notes};
    for (int side = 0; side < DIFF_SIDES; side++) {
        for (char **note = notes[side]; *note; note++) {
            const bool is_shared = g_strv_contains((const char *const *)notes[!side], *note);
            if (is_shared && side == DIFF_NEW)
                continue;
            const char *label = is_shared          ? "Note"
                                : side == DIFF_OLD ? "Note on old"
                                                   : "Note on new";
            g_autofree char *quoted = grid_quote_markdown(*note);
            if (diff->format == VIEW_MARKDOWN)
                printf("\n%s: %s\n", label, quoted);
            else
                terminal_wrap(stdout, TERMINAL_PLAIN, "%s: %s", label, *note);
        }
    }
}

/* Those of the events that say what is live, or those of the rest; in two runs, all are the rest.
 */
static void print_totals(const Diff *diff, bool of_live)
{
    const Profile *new = diff->views[DIFF_NEW].profile;
    const ProfileEvent *const end = new->events + new->event_count;
    int name_width = 0;
    for (const ProfileEvent *event = new->events; event < end; event++)
        name_width = MAX(name_width, event->is_present ? (int)strlen(event->name) : 0);
    g_autoptr(Grid) grid = grid_new();
    for (const ProfileEvent *event = new->events; event < end; event++) {
        const bool is_live = diff->is_of_one_run && event->merge == PROFILE_KEEP_LATEST;
        if (!event->is_present || is_live != of_live ||
            profile_find_event(diff->views[DIFF_OLD].profile, event->name) < 0)
            continue;
        const Change total = changes_of_total(diff->views, event->name);
        changes_put_figures(grid, &total);
        grid_put(grid, "total", GRID_PROSE,
                 g_strdup_printf("%-*s  %s", name_width, event->name, event->description));
        grid_end_row(grid);
    }
    if (diff->format == VIEW_TEXT)
        putchar('\n');
    print_grid(diff, grid);
}

static void print_changes(const Diff *diff, const Changes *changes)
{
    const guint count = changes->list->len;
    g_auto(GStrv) keys = changes_list_keys();
    g_autofree char *quoted = grid_quote_markdown(changes->query.event);
    const bool is_known = changes_of_total(diff->views, changes->query.event).is_known;
    const bool is_markdown = diff->format == VIEW_MARKDOWN;
    putchar('\n');
    terminal_print(stdout, is_markdown ? TERMINAL_PLAIN : TERMINAL_BOLD, "%s%s%s by %s%s",
                   is_markdown ? "#### " : "", changes->query.is_inclusive ? "Inclusive " : "",
                   is_markdown ? quoted : changes->query.event, keys[changes->query.by],
                   count      ? ""
                   : is_known ? ": no change"
                              : ": unknown");
    g_autoptr(Grid) grid = changes_make_grid(changes, diff->top);
    if (count)
        print_grid(diff, grid);
    if (is_markdown && count > diff->top)
        putchar('\n');
    view_print_omitted(count - MIN(count, diff->top), stdout);
    uint8_t doubts = 0;
    for (guint index = 0; index < MIN(count, diff->top); index++)
        doubts |= g_array_index(changes->list, Change, index).doubts;
    if (doubts)
        putchar('\n');
    view_explain_inexact(doubts);
}

static void print_verdicts(const Diff *diff)
{
    for (guint index = 0; index < diff->gates->len; index++) {
        const Gate *gate = &g_array_index(diff->gates, Gate, index);
        g_autofree char *explanation = gate_explain(gate);
        const char *verdict = gate->has_failed ? "FAILED" : "passed";
        if (index == 0)
            putchar('\n');
        if (diff->format == VIEW_MARKDOWN)
            printf("- **%s**: %s\n", verdict, explanation);
        else
            terminal_wrap(stdout, gate->has_failed ? TERMINAL_RED : TERMINAL_GREEN, "%s: %s",
                          verdict, explanation);
    }
}

/* A failed gate on an event that no table shows gets one of its own. */
static void print_for_people(const Diff *diff)
{
    const GArray *tables = diff->tables;
    print_head(diff);
    print_verdicts(diff);
    print_totals(diff, diff->is_of_one_run);
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < tables->len; index++) {
        const Changes *changes = &g_array_index(tables, Changes, index);
        print_changes(diff, changes);
        g_hash_table_add(shown, (char *)changes->query.event);
    }
    for (guint index = 0; index < diff->gates->len; index++) {
        const Gate *gate = &g_array_index(diff->gates, Gate, index);
        if (gate->has_failed && g_hash_table_add(shown, gate->event)) {
            g_auto(Changes) causes = find_causes(diff, gate);
            print_changes(diff, &causes);
        }
    }
    if (diff->is_of_one_run) {
        putchar('\n');
        terminal_wrap(stdout, TERMINAL_PLAIN,
                      "The other totals are each of the interval that ends with its dump:");
        print_totals(diff, false);
    }
}

/* On stderr, so that a log has the cause wherever the output went. */
static void report_failure(const Diff *diff, const Gate *gate)
{
    g_autofree char *explanation = gate_explain(gate);
    cli_warn("%s. What grew most:", explanation);
    g_auto(Changes) causes = find_causes(diff, gate);
    changes_keep_growth(&causes);
    g_autoptr(Grid) grid = changes_make_grid(&causes, CULPRIT_ROWS);
    grid_print(grid, stderr);
}

/* ---- JSON and CSV ---- */

/* The rows of several tables follow each other, and each says which table it is of. */
static void print_records(const Diff *diff)
{
    const GArray *tables = diff->tables;
    const Changes *first = (const Changes *)tables->data;
    const Changes *end = first + tables->len;
    uint64_t omitted = 0;
    for (const Changes *changes = first; changes < end; changes++)
        omitted += changes->list->len - MIN(changes->list->len, diff->top);
    g_auto(GStrv) keys = changes_list_keys();
    json_object *head = json_object_new_object();
    members_put(head, "old", describe_view(&diff->views[DIFF_OLD]));
    members_put(head, "new", describe_view(&diff->views[DIFF_NEW]));
    json_object *gates = members_put_array(head, "gates");
    for (guint index = 0; index < diff->gates->len; index++) {
        const Gate *gate = &g_array_index(diff->gates, Gate, index);
        json_object *record = members_append_object(gates);
        members_put_text(record, "event", gate->event);
        members_put_text(record, "limit", strchr(gate->text, '=') + 1);
        changes_describe_figures(record, &gate->total);
        members_put_flag(record, "failed", gate->has_failed);
    }
    members_put_text(head, "by", keys[first->query.by]);
    members_put_text(head, "event", first->query.event);
    members_put_number(head, "omittedRows", omitted);
    for (int side = 0; diff->format == VIEW_CSV && side < DIFF_SIDES; side++)
        view_print_notes(&diff->views[side], stderr);
    Records records = records_begin(diff->format == VIEW_CSV, head);
    for (const Changes *changes = first; changes < end; changes++) {
        for (guint index = 0; index < MIN(changes->list->len, diff->top); index++) {
            json_object *row =
                changes_describe(changes, &g_array_index(changes->list, Change, index));
            if (tables->len > 1) {
                members_put_text(row, "by", keys[changes->query.by]);
                members_put_text(row, "event", changes->query.event);
            }
            records_add(&records, row);
        }
    }
    records_end(&records, tables->len > 1 ? "name,old,new,change,by,event" : "name,old,new,change");
}

/* ---- The command ---- */

static bool read_and_filter(Diff *diff, ViewOptions *options, char *const *files, int by,
                            Profile **profiles, GError **error)
{
    for (int side = 0; side < DIFF_SIDES; side++) {
        profiles[side] = input_read((char *[]){files[side], NULL}, error);
        if (!profiles[side])
            return false;
    }
    for (int side = 0; side < DIFF_SIDES; side++)
        if (!profile_counts_alike(profiles[DIFF_OLD], profiles[DIFF_NEW]))
            profile_add_note(profiles[side], "%s", profile_unlike_counts_note);
    for (int side = 0; side < DIFF_SIDES; side++)
        if (!caches_are_alike(profiles[DIFF_OLD], profiles[DIFF_NEW]))
            profile_add_note(profiles[side], "%s", caches_unlike_note);
    /* Callgrind knows no inlined functions, so they would all seem new. */
    if (!profiles[DIFF_OLD]->flat != !profiles[DIFF_NEW]->flat && by <= GROUP_FUNCTION)
        options->input.hides_inlined = TRUE;
    options->input.is_gated = diff->gates->len > 0;
    return input_filter(&options->input, profiles, files, DIFF_SIDES, diff->doubts, error);
}

static bool load(Diff *diff, ViewOptions *options, char *const *files, int by, GError **error)
{
    Profile *profiles[DIFF_SIDES] = {NULL};
    if (!read_and_filter(diff, options, files, by, profiles, error)) {
        profile_free(profiles[DIFF_OLD]);
        profile_free(profiles[DIFF_NEW]);
        return false;
    }
    for (int side = 0; side < DIFF_SIDES; side++)
        diff->views[side] =
            view_make(profiles[side], files[side], view_wants_full_names(options, diff->format));
    diff->is_of_one_run =
        has_sites(diff) && diff_is_of_one_run(profiles[DIFF_OLD], profiles[DIFF_NEW]);
    return true;
}

static bool judge_gates(const Diff *diff, GError **error)
{
    for (guint index = 0; index < diff->gates->len; index++)
        if (!gate_judge(&g_array_index(diff->gates, Gate, index), diff->views, diff->doubts, error))
            return false;
    return true;
}

static int run_diff(char **arguments)
{
    g_auto(ViewOptions) options = {0};
    g_auto(GStrv) limits = NULL;
    g_autofree char *key = NULL;
    gboolean is_inclusive = FALSE;
    const GOptionEntry entries[] = {
        VIEW_TEXT_OPTION("by", key, "What a row is", "KEY"),
        VIEW_TEXT_OPTION("event", options.event, "The costs to compare", "EVENT,..."),
        VIEW_FLAG_OPTION("inclusive", is_inclusive, "Compare the costs with callees"),
        {"fail-above", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &limits,
         "Exit with 1 if the total grew by more", "EVENT=N[%]"},
        VIEW_TOP_OPTION(options),
        VIEW_TEXT_OPTION("format", options.format, "text, markdown, json or csv", "FORMAT"),
        VIEW_NAMES_OPTION(options),
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) files =
        input_parse_options(&options.input, &diff_command, arguments, entries, &error);
    g_auto(GStrv) keys = changes_list_keys();
    const int by = key ? cli_choose("key", key, (const char *const *)keys, &error) : -1;
    g_auto(Diff) diff = {.gates = gate_parse_all(limits, &error)};
    diff.format = view_choose_format(&options, VIEW_MARKDOWN, &error);
    diff.top = view_choose_top(&options, diff.format, USUAL_ROWS, &error);
    if (g_strv_length(files) != DIFF_SIDES)
        profile_refuse(&error,
                       "diff needs two profiles, OLD and NEW; 'vgprof merge' makes one of several");

    if (error || !load(&diff, &options, files, by, &error) || !judge_gates(&diff, &error) ||
        !find_tables(&diff, &options, by, is_inclusive, &error))
        return cli_report(error);
    (is_for_people(&diff) ? print_for_people : print_records)(&diff);

    int status = 0;
    for (guint index = 0; index < diff.gates->len; index++) {
        const Gate *gate = &g_array_index(diff.gates, Gate, index);
        if (gate->has_failed) {
            report_failure(&diff, gate);
            status = CLI_EXIT_GATE;
        }
    }
    return status;
}

const Command diff_command = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "Compare two profiles, and fail if a cost grew too much",
    .details =
        "KEY is stack, or any key of 'vgprof report'. By default it shows instructions by\n"
        "function, allocated bytes by site, and the peak by site if it moved; for two dumps\n"
        "of one run, live bytes by site. Rows match across builds whose addresses, lines and\n"
        "folders moved.",
    .examples = "  vgprof diff old.vgprof new.vgprof\n"
                "  vgprof diff --by=type --event=peakB,totBk old.vgprof new.vgprof\n"
                "  vgprof diff --fail-above=Ir=2% --fail-above=totBk=0 --format=markdown a b",
    .run = run_diff,
};
