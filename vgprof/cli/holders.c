#include "config.h"

#include <string.h>

#include "cli/describe.h"
#include "profile/holder_tree.h"
#include "record/wildcard.h"

enum { PATHS_FOR_PEOPLE = 5, INDENTED_LEVELS = 20 };

typedef enum { AT_DUMP, AT_PEAK, AT_END } MomentChoice;

/* The dominator tree of one moment. */
typedef struct {
    const View *view;
    HolderQuery query;
    GArray *rows;
    RecordAmount by_root[ROOT_KINDS];
    RecordAmount total;
    RecordAmount falsely_held; /* in the GC heap */
} Moment;

static void moment_clear(Moment *moment)
{
    g_clear_pointer(&moment->rows, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Moment, moment_clear)

static const HolderRow *row_at(const GArray *rows, uint32_t index)
{
    return &g_array_index(rows, HolderRow, index);
}

/* The index of the first row after those below this one. */
static uint32_t skip_branch(const GArray *rows, uint32_t index)
{
    const uint32_t depth = row_at(rows, index)->depth;
    while (++index < rows->len && row_at(rows, index)->depth > depth) {
    }
    return index;
}

static bool is_unreachable(const HolderRow *row)
{
    return row->root == ROOT_LOST || row->root == ROOT_GARBAGE;
}

static Moment list_moment(const View *view, HolderQuery query, bool is_near_peak)
{
    query.is_near_peak = is_near_peak;
    Moment moment = {.view = view, .query = query, .rows = holder_tree_list(view->profile, &query)};
    for (uint32_t index = 0; index < moment.rows->len; index++) {
        const HolderRow *row = row_at(moment.rows, index);
        holder_amount_add(&moment.by_root[row->root], row->own);
        holder_amount_add(&moment.total, row->own);
    }
    for (uint32_t index = 0; index < moment.rows->len;) {
        const HolderRow *row = row_at(moment.rows, index);
        const bool is_false = row->flags & HOLDER_FALSE_POINTER && row->heap == PROFILE_HEAP_GC;
        if (is_false && !is_unreachable(row))
            holder_amount_add(&moment.falsely_held, row->held);
        index = is_false ? skip_branch(moment.rows, index) : index + 1;
    }
    return moment;
}

/* ---- Names ---- */

static char *name_row(const View *view, const HolderRow *row)
{
    return holder_tree_name_row(view->profile, row, view->names, view->has_full_names);
}

static char *name_site(const View *view, const HolderRow *row)
{
    return row->kind == HOLDER_ROW_BLOCKS ? view_name_place(view, row->site) : NULL;
}

/* The names from the root down to a row, NULL-terminated. Free with g_strfreev. */
static char **name_path(const View *view, const GArray *rows, const HolderRow *row)
{
    char **names = g_new0(char *, row->depth + 2);
    for (;; row = row_at(rows, row->parent)) {
        names[row->depth] = name_row(view, row);
        if (!row->depth)
            return names;
    }
}

static char *name_moment(const Moment *moment)
{
    return holder_tree_name_moment(moment->view->profile, &moment->query);
}

static char *format_amount(RecordAmount amount)
{
    g_autofree char *bytes = terminal_format_bytes(amount.bytes);
    g_autofree char *blocks = terminal_format_many(amount.blocks, "block");
    return g_strdup_printf("%s in %s", bytes, blocks);
}

/* ---- Paths ---- */

static int compare_paths(const void *left, const void *right)
{
    const RecordAmount one = (*(const HolderRow *const *)left)->own;
    const RecordAmount other = (*(const HolderRow *const *)right)->own;
    if (one.blocks != other.blocks)
        return one.blocks > other.blocks ? -1 : 1;
    return (one.bytes < other.bytes) - (one.bytes > other.bytes);
}

/* The rows of a tree of paths that have blocks, the commonest first. */
static GPtrArray *rank_paths(const GArray *paths)
{
    GPtrArray *ends = g_ptr_array_new();
    for (uint32_t index = 0; index < paths->len; index++)
        if (row_at(paths, index)->own.blocks)
            g_ptr_array_add(ends, (void *)row_at(paths, index));
    g_ptr_array_sort(ends, compare_paths);
    return ends;
}

/* A line breaks only before an arrow. */
static void print_path(char *const *names)
{
    const size_t columns = terminal_count_columns(stdout);
    g_autoptr(GString) line = g_string_new(" ");
    for (char *const *name = names; *name; name++) {
        g_autofree char *clean = terminal_clean(*name);
        if (columns && name != names &&
            terminal_measure(line->str) + terminal_measure(" → ") + terminal_measure(clean) >
                columns) {
            puts(line->str);
            g_string_assign(line, "   ");
        }
        g_string_append_printf(line, name == names ? " %s" : " → %s", clean);
    }
    puts(line->str);
}

static void print_paths(const View *view, const GArray *paths, uint32_t top)
{
    g_autoptr(GPtrArray) ends = rank_paths(paths);
    if (!ends->len)
        return;
    putchar('\n');
    terminal_print(stdout, TERMINAL_BOLD, "The commonest paths from a root:");
    for (guint index = 0; index < MIN(ends->len, top); index++) {
        const HolderRow *end = ends->pdata[index];
        g_auto(GStrv) names = name_path(view, paths, end);
        g_autofree char *amount = format_amount(end->own);
        g_autofree char *site = name_site(view, end);
        terminal_print(stdout, TERMINAL_PLAIN, "%s, from %s", amount, site);
        print_path(names);
    }
    view_print_omitted(ends->len - MIN(ends->len, top), stdout);
}

static json_object *describe_paths(const View *view, const GArray *paths, uint32_t top)
{
    g_autoptr(GPtrArray) ends = rank_paths(paths);
    json_object *list = json_object_new_array();
    for (guint index = 0; index < MIN(ends->len, top); index++) {
        const HolderRow *end = ends->pdata[index];
        g_auto(GStrv) names = name_path(view, paths, end);
        g_autofree char *site = name_site(view, end);
        json_object *record = members_append_object(list);
        json_object *path = members_put_array(record, "path");
        for (char **name = names; *name; name++)
            members_append_text(path, *name);
        members_put_text(record, "site", site);
        members_put_number(record, "bytes", end->own.bytes);
        members_put_number(record, "blocks", end->own.blocks);
    }
    return list;
}

/* ---- The tree ---- */

typedef struct {
    double percent;
    uint64_t depth_limit; /* 0 for none */
} Pruning;

/* What is lost is shown however small. */
static bool is_pruned(const Moment *moment, const HolderRow *row, Pruning pruning)
{
    return (pruning.depth_limit && row->depth >= pruning.depth_limit) ||
           (row->held.bytes < profile_find_share(moment->total.bytes, pruning.percent / 100) &&
            !(row->kind == HOLDER_ROW_ROOT && row->root == ROOT_LOST));
}

static void print_amount(const char *what, RecordAmount amount, const char *moment)
{
    g_autofree char *text = format_amount(amount);
    if (amount.blocks)
        terminal_wrap(stdout, TERMINAL_PLAIN, "%s %s: %s.", what, moment, text);
}

static bool differ_much(uint64_t one, uint64_t other)
{
    return MIN(one, other) < MAX(one, other) / 10 * 9;
}

static void print_head(const Moment *shown, const Moment *other, Pruning pruning)
{
    const View *view = shown->view;
    view_print_title(view, stdout);
    view_print_notes(view, stdout);
    const ProfileHolderTree *tree = holder_tree_find_source(view->profile, &shown->query);
    g_autofree char *when = name_moment(shown);
    g_autofree char *total = format_amount(shown->total);
    g_autofree char *time = tree ? terminal_format_many(tree->time, "instruction") : NULL;
    terminal_wrap(stdout, TERMINAL_BOLD, "Live %s%s%s: %s.", when, time ? ", after " : "",
                  time ? time : "", total);
    print_amount("Garbage", shown->by_root[ROOT_GARBAGE], "that awaits a collection");
    print_amount("Held only", shown->falsely_held, "by words that are not pointers");

    g_autofree char *other_when = name_moment(other);
    g_autofree char *other_total = format_amount(other->total);
    if (other->total.blocks && differ_much(holder_tree_count_reachable(other->rows),
                                           holder_tree_count_reachable(shown->rows)))
        terminal_wrap(stdout, TERMINAL_PLAIN, "--at=%s shows what was live %s: %s.",
                      other->query.is_near_peak ? "peak" : "dump", other_when, other_total);
    const Moment *dump = shown->query.is_near_peak ? other : shown;
    print_amount("Lost", dump->by_root[ROOT_LOST], dump == shown ? when : other_when);
    if (profile_find_share(shown->total.bytes, pruning.percent / 100) > 1)
        terminal_wrap(stdout, TERMINAL_PLAIN, "Branches below %g%% are pruned.", pruning.percent);
}

static void print_tree(const Moment *moment, Pruning pruning)
{
    g_autoptr(Grid) grid = grid_new();
    for (uint32_t index = 0; index < moment->rows->len;) {
        const HolderRow *row = row_at(moment->rows, index);
        if (is_pruned(moment, row, pruning)) {
            index = skip_branch(moment->rows, index);
            continue;
        }
        g_autofree char *name = name_row(moment->view, row);
        g_autofree char *site = name_site(moment->view, row);
        grid_put(grid, "heldB", GRID_FIGURE, terminal_format_count(row->held.bytes));
        grid_put(grid, "%", GRID_FIGURE,
                 terminal_format_share(row->held.bytes, moment->total.bytes));
        grid_put(grid, "heldBk", GRID_FIGURE, terminal_format_count(row->held.blocks));
        grid_put(grid, "holder, then what it holds", GRID_TYPE,
                 g_strdup_printf("%*s%s%s", 2 * (int)MIN(row->depth, INDENTED_LEVELS), "", name,
                                 holder_tree_remark_on(row)));
        grid_put(grid, "site", GRID_SITE,
                 site ? g_strconcat(site, row->has_other_sites ? " and others" : "", NULL) : NULL);
        grid_style_row(grid, row->depth ? TERMINAL_PLAIN : TERMINAL_BOLD);
        grid_end_row(grid);
        index++;
    }
    if (moment->rows->len)
        putchar('\n');
    grid_print(grid, stdout);
}

static json_object *describe_moment(const Moment *moment)
{
    const ProfileHolderTree *tree = holder_tree_find_source(moment->view->profile, &moment->query);
    json_object *head = describe_view(moment->view);
    members_put_text(head, "moment", moment->query.is_near_peak ? "peak" : "dump");
    members_put_if_known(head, "time", tree ? tree->time : 0, tree != NULL);
    members_put_number(head, "liveB", moment->total.bytes);
    members_put_number(head, "liveBk", moment->total.blocks);
    members_put_number(head, "garbageB", moment->by_root[ROOT_GARBAGE].bytes);
    members_put_number(head, "falselyHeldB", moment->falsely_held.bytes);
    return head;
}

static json_object *describe_holder(const View *view, const HolderRow *row)
{
    static const char *const kinds[] = {"root", "field", "blocks"};
    g_autofree char *name = name_row(view, row);
    g_autofree char *site = name_site(view, row);
    json_object *record = json_object_new_object();
    members_put_text(record, "name", name);
    members_put_number(record, "depth", row->depth);
    members_put_number(record, "heldB", row->held.bytes);
    members_put_number(record, "heldBk", row->held.blocks);
    members_put_number(record, "selfB", row->own.bytes);
    members_put_number(record, "selfBk", row->own.blocks);
    members_put_text(record, "kind", kinds[row->kind]);
    members_put_text(record, "site", site);
    members_put_flag(record, "shared", row->flags & HOLDER_SHARED);
    members_put_flag(record, "falsePointer", row->flags & HOLDER_FALSE_POINTER);
    return record;
}

static void print_records(const Moment *moment, json_object *head, Pruning pruning, bool is_csv)
{
    Records records = records_begin(is_csv, head);
    for (uint32_t index = 0; index < moment->rows->len;) {
        const bool is_shown = !is_pruned(moment, row_at(moment->rows, index), pruning);
        if (is_shown)
            records_add(&records, describe_holder(moment->view, row_at(moment->rows, index)));
        index = is_shown ? index + 1 : skip_branch(moment->rows, index);
    }
    records_end(&records, "name,depth,heldB,heldBk");
}

/* ---- The command ---- */

typedef struct {
    const View *view;
    const char *pattern;
    const bool *functions; /* that it names; NULL if none */
    bool has_matched;
} SiteChoice;

static bool accepts_site(StackPlace site, void *data)
{
    SiteChoice *choice = data;
    const Profile *profile = choice->view->profile;
    const ProfileLocation *location = &profile->locations.at[site.location];
    g_autofree char *name = view_name_place(choice->view, site);
    g_autofree char *line = g_strdup_printf(
        "/%s:%u", location->file ? profile->files.at[location->file] : "", location->line);
    g_autofree char *ending = g_strconcat("*/", choice->pattern, NULL);
    const bool matches = g_str_equal(choice->pattern, name) || wildcard_matches(ending, line) ||
                         (choice->functions && choice->functions[site.function]);
    choice->has_matched |= matches;
    return matches;
}

static int run_holders(char **arguments)
{
    static const char *const moments[] = {"dump", "peak", "end", NULL};
    g_auto(ViewOptions) options = {0};
    g_autofree char *at = NULL;
    g_autofree char *site = NULL;
    g_autofree char *threshold = NULL;
    g_autofree char *depth = NULL;
    const GOptionEntry entries[] = {
        VIEW_TEXT_OPTION("at", at, "The moment: peak, or dump (also called end)", "MOMENT"),
        VIEW_TEXT_OPTION("site", site, "Keep only the blocks of this function or FILE:LINE",
                         "SITE"),
        VIEW_TEXT_OPTION("threshold", threshold, "Prune smaller branches (default: 1 in text)",
                         "PERCENT"),
        VIEW_TEXT_OPTION("depth", depth, "Prune below N levels", "N"),
        VIEW_TEXT_OPTION("top", options.top, "Show N paths; 0 shows all", "N"),
        VIEW_FORMAT_OPTION(options),
        VIEW_NAMES_OPTION(options),
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) files =
        input_parse_options(&options.input, &holders_command, arguments, entries, &error);
    const ViewFormat format = view_choose_format(&options, VIEW_CSV, &error);
    const uint32_t top = view_choose_top(&options, format, PATHS_FOR_PEOPLE, &error);
    const bool asks_for_peak = at && cli_choose("moment", at, moments, &error) == AT_PEAK;
    const Pruning pruning = {threshold ? cli_parse_percent("--threshold", threshold, &error)
                                       : format == VIEW_TEXT,
                             depth ? cli_parse_amount("--depth", depth, &error) : 0};

    g_auto(View) view = {0};
    if (error || !view_load(&view, &options, format, files, &error))
        return cli_report(error);
    if (!holder_tree_exists(view.profile)) {
        profile_refuse(&error, "%s: it has no holders; run the program with --holders=yes",
                       view.name);
        return cli_report(error);
    }

    g_autofree bool *functions = site ? pattern_select(view.profile, PATTERN_FUNCTION, site) : NULL;
    SiteChoice choice = {&view, site, functions, false};
    HolderQuery query = {
        .kind = HOLDERS_DOMINATORS, .accepts_site = site ? accepts_site : NULL, .data = &choice};
    g_auto(Moment) dump = list_moment(&view, query, false);
    g_auto(Moment) peak = list_moment(&view, query, true);
    if (site && !choice.has_matched) {
        profile_refuse(&error,
                       "--site: no site with live blocks matches '%s'; 'vgprof holders' lists them",
                       site);
        return cli_report(error);
    }
    query.is_near_peak =
        at ? asks_for_peak : holder_tree_prefers_peak(view.profile, dump.rows, peak.rows);
    const Moment *shown = query.is_near_peak ? &peak : &dump;

    query.kind = HOLDERS_PATHS;
    const bool has_choice = site || input_selects_blocks(&options.input) ||
                            options.input.patterns[PATTERN_FUNCTION][FILTER_FOCUS];
    /* The tree names no variable for these blocks. */
    const bool is_mostly_shared =
        format == VIEW_TEXT && shown->by_root[ROOT_SHARED].bytes > shown->total.bytes / 2;
    g_autoptr(GArray) paths =
        has_choice || is_mostly_shared ? holder_tree_list(view.profile, &query) : NULL;
    if (format == VIEW_TEXT) {
        print_head(shown, query.is_near_peak ? &dump : &peak, pruning);
        print_tree(shown, pruning);
        if (paths)
            print_paths(&view, paths, top);
        return 0;
    }
    json_object *head = describe_moment(shown);
    if (paths)
        members_put(head, "paths", describe_paths(&view, paths, top));
    print_records(shown, head, pruning, format == VIEW_CSV);
    return 0;
}

const Command holders_command = {
    .name = "holders",
    .operands = "[FILE...]",
    .summary = "Show what keeps the live blocks alive",
    .details =
        "Needs a run with --holders=yes. heldB is what would become unreachable if the row\n"
        "let go. With --type, --site or --focus, only those blocks count, and their\n"
        "commonest paths from a root follow. The moment is the dump, unless the program had\n"
        "let go of most things by its end; then it is near the peak.",
    .examples = "  vgprof holders\n"
                "  vgprof holders --at=peak --type=Page\n"
                "  vgprof holders --site=parser.c:120",
    .run = run_holders,
};
