#include "config.h"

#include "cli/disassembly.h"
#include "profile/derive.h"

enum { USUAL_CONTEXT = 2, USUAL_FILES = 10 };
static const double usual_threshold = 0.1;

typedef struct {
    const View *view;
    const Grouping *lines;
    ViewEvents events;
    uint64_t least_costs[PROFILE_EVENT_LIMIT]; /* by index in `events` */
    uint64_t context;
    SourceSearch search;
} Annotation;

static uint32_t get_line(const Annotation *annotation, const GroupRow *row)
{
    return annotation->view->profile->locations.at[row->location].line;
}

static bool is_notable(const Annotation *annotation, const GroupRow *row)
{
    for (uint32_t index = 0; index < annotation->events.count; index++) {
        const uint32_t event = annotation->events.of[index];
        if (MAX(row->self.of[event], row->inclusive.of[event]) >= annotation->least_costs[index])
            return true;
    }
    /* The line of a recursive call may be the costliest of all. */
    return row->inclusive.doubts;
}

/* ---- One file ---- */

static void put_cost(Grid *grid, const Annotation *annotation, const GroupRow *row, uint32_t event,
                     bool is_inclusive)
{
    const View *view = annotation->view;
    g_autofree char *title =
        g_strconcat(is_inclusive ? "incl. " : "self ", view->profile->events[event].name, NULL);
    const GroupCosts *costs = !row ? NULL : is_inclusive ? &row->inclusive : &row->self;
    const bool is_shown = costs && (costs->of[event] || !group_is_known(costs, event));
    grid_put(grid, title, GRID_FIGURE,
             is_shown ? view_format_cost(view, costs, event, false) : NULL);
}

/* `row` and `text` may be NULL. Line 0 is a gap. */
static void put_line(Grid *grid, const Annotation *annotation, uint64_t line, const GroupRow *row,
                     const char *text)
{
    for (uint32_t index = 0; index < annotation->events.count; index++) {
        if (index == 0 || !annotation->lines->has_inclusive)
            put_cost(grid, annotation, row, annotation->events.of[index], false);
        if (annotation->lines->has_inclusive)
            put_cost(grid, annotation, row, annotation->events.of[index], true);
    }
    grid_put(grid, "line", GRID_FIGURE,
             line ? g_strdup_printf("%" G_GUINT64_FORMAT, line) : g_strdup("..."));
    grid_put(grid, "source", GRID_PROSE, text ? source_text_expand_tabs(text) : NULL);
    grid_style_row(grid, row && is_notable(annotation, row) ? TERMINAL_PLAIN : TERMINAL_FAINT);
    grid_end_row(grid);
}

/* `rows` are in the order of their lines. */
static void print_file(const Annotation *annotation, const char *path, const GPtrArray *rows)
{
    putchar('\n');
    terminal_print(stdout, TERMINAL_BOLD, "%s", path);
    g_auto(SourceText) source = source_text_read(&annotation->search, path);
    const uint64_t length = g_strv_length(source.lines);
    if (source.problem)
        terminal_wrap(stdout, length ? TERMINAL_RED : TERMINAL_PLAIN, "%s", source.problem);
    const uint64_t context = MIN(annotation->context, length);
    g_autoptr(Grid) grid = grid_new();
    uint64_t next_line = 1;
    guint next_row = 0;
    uint8_t doubts = 0;
    for (guint index = 0; index < rows->len; index++) {
        if (!is_notable(annotation, rows->pdata[index]))
            continue;
        doubts |= ((const GroupRow *)rows->pdata[index])->inclusive.doubts;
        const uint64_t middle = get_line(annotation, rows->pdata[index]);
        const uint64_t first = middle > length ? middle : middle - MIN(middle, context);
        if (first > next_line && next_line > 1)
            put_line(grid, annotation, 0, NULL, NULL);
        const uint64_t last = MAX(middle, MIN(middle + context, length));
        for (next_line = MAX(next_line, first); next_line <= last; next_line++) {
            while (next_row + 1 < rows->len &&
                   get_line(annotation, rows->pdata[next_row]) < next_line)
                next_row++;
            const GroupRow *row = rows->pdata[next_row];
            put_line(grid, annotation, next_line,
                     get_line(annotation, row) == next_line ? row : NULL,
                     next_line <= length ? source.lines[next_line - 1] : NULL);
        }
    }
    grid_print(grid, stdout);
    view_explain_inexact(doubts);
}

/* ---- Choosing files ---- */

typedef struct {
    uint32_t id;
    GPtrArray *rows; /* GroupRow */
    uint64_t weight; /* of its costliest line */
    bool is_notable;
} SourceFile;

static int compare_lines(const void *left, const void *right, void *annotation)
{
    const uint32_t first = get_line(annotation, *(GroupRow *const *)left);
    const uint32_t second = get_line(annotation, *(GroupRow *const *)right);
    return (first > second) - (first < second);
}

static int compare_files(const void *left, const void *right, G_GNUC_UNUSED void *unused)
{
    const SourceFile *first = left;
    const SourceFile *second = right;
    return (first->weight < second->weight) - (first->weight > second->weight);
}

/* Those that `patterns` name; with none, those of the user's own code, if that is known. */
static bool *choose_files(const Profile *profile, char *const *patterns, GError **error)
{
    g_autofree bool *chosen = g_new0(bool, profile->files.count);
    for (char *const *pattern = patterns; pattern && *pattern; pattern++) {
        g_autofree bool *selected = pattern_select(profile, PATTERN_FILE, *pattern);
        if (!selected) {
            g_autofree char *cause = input_explain_mismatch(profile, PATTERN_FILE, *pattern);
            profile_refuse(error, "%s", cause);
            return NULL;
        }
        for (uint32_t id = 1; id < profile->files.count; id++)
            chosen[id] |= selected[id];
    }
    for (uint32_t id = 1; !patterns && id < profile->files.count; id++)
        chosen[id] = profile->flat != NULL;
    for (uint32_t id = 1; !patterns && id < profile->functions.count; id++)
        if (profile->functions.at[id].flags & PROFILE_FUNCTION_USER)
            chosen[profile->functions.at[id].file] = true;
    chosen[0] = false;
    return g_steal_pointer(&chosen);
}

static void print_files(Annotation *annotation, const bool *chosen, uint32_t top)
{
    const Profile *profile = annotation->view->profile;
    const uint32_t event = annotation->events.of[0];
    g_autofree SourceFile *files = g_new0(SourceFile, profile->files.count);
    for (uint32_t index = 0; index < annotation->lines->count; index++) {
        GroupRow *row = &annotation->lines->rows[index];
        const uint32_t id = profile->locations.at[row->location].file;
        if (!chosen[id])
            continue;
        if (!files[id].rows)
            files[id] = (SourceFile){.id = id, .rows = g_ptr_array_new()};
        g_ptr_array_add(files[id].rows, row);
        files[id].weight =
            MAX(files[id].weight, MAX(row->self.of[event], row->inclusive.of[event]));
        files[id].is_notable |= is_notable(annotation, row);
    }
    g_qsort_with_data(files, profile->files.count, sizeof *files, compare_files, NULL);

    uint32_t count = 0;
    for (const SourceFile *file = files; file < files + profile->files.count; file++) {
        g_autoptr(GPtrArray) rows = file->rows;
        if (!file->is_notable || count++ >= top)
            continue;
        g_ptr_array_sort_with_data(rows, compare_lines, annotation);
        print_file(annotation, profile->files.at[file->id], rows);
    }
    if (count > top)
        printf("\n%u more files; --top=0 shows all\n", count - top);
    if (count == 0) {
        putchar('\n');
        terminal_wrap(
            stdout, TERMINAL_PLAIN,
            "No line of these sources reaches the threshold. Lines need a build with -g.");
    }
}

/* A filter leaves instructions without a line where it keeps only some of a function's stacks. */
static void note_missing_lines(const Annotation *annotation, const bool *chosen)
{
    const Grouping *lines = annotation->lines;
    const uint32_t event = annotation->events.of[0];
    uint64_t cost = 0;
    for (const GroupRow *row = lines->rows; row < lines->rows + lines->count; row++)
        if (!row->location && chosen[group_locate_row(lines, row).file])
            cost += row->self.of[event];
    g_autofree char *figure = terminal_format_count(cost);
    if (cost >= annotation->least_costs[0])
        terminal_wrap(stdout, TERMINAL_PLAIN, "Note: %s %s in these sources have no known line.",
                      figure, lines->profile->events[event].name);
}

static int run_annotate(char **arguments)
{
    g_auto(ViewOptions) options = {0};
    g_auto(GStrv) sources = NULL;
    g_auto(GStrv) directories = NULL;
    g_autofree char *context = NULL;
    g_autofree char *threshold = NULL;
    g_auto(GStrv) functions = NULL;
    gboolean shows_assembly = FALSE;
    const GOptionEntry entries[] = {
        VIEW_TEXT_OPTION("event", options.event, "The costs (default: CEst or Ir, and totB)",
                         "EVENT,..."),
        {"source", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &sources,
         "Show this file (default: your own)", "NAME"},
        {"source-dir", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &directories,
         "Look here for files that have moved", "DIR"},
        VIEW_TEXT_OPTION("threshold", threshold, "Skip smaller lines (default: 0.1)", "PERCENT"),
        VIEW_TEXT_OPTION("context", context, "Show N lines around each (default: 2)", "N"),
        VIEW_FLAG_OPTION("asm", shows_assembly, "Show instructions, after --dump-instr=yes"),
        {"function", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &functions,
         "For --asm (default: the costliest)", "NAME"},
        VIEW_TEXT_OPTION("top", options.top, "Show N files or functions; 0 shows all", "N"),
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) named =
        input_parse_options(&options.input, &annotate_command, arguments, entries, &error);
    const double percent =
        threshold ? cli_parse_percent("--threshold", threshold, &error) : usual_threshold;
    const uint64_t context_lines =
        context ? cli_parse_amount("--context", context, &error) : USUAL_CONTEXT;
    const uint32_t top = view_choose_top(&options, VIEW_TEXT,
                                         shows_assembly && !functions ? 1 : USUAL_FILES, &error);
    if (functions && !shows_assembly)
        profile_refuse(&error,
                       "--function goes with --asm; for source lines, use --source or --focus");
    if (shows_assembly && (sources || context || threshold))
        profile_refuse(
            &error,
            "--asm shows whole functions, so it takes no --source, --context or --threshold");
    options.input.keeps_addresses = shows_assembly;

    g_auto(GStrv) files = error ? NULL : input_choose_files(named, &error);
    g_auto(View) view = {0};
    ViewEvents events;
    if (error || !view_load(&view, &options, VIEW_TEXT, files, &error) ||
        !view_choose_events(&view, &options, false, &events, &error))
        return cli_report(error);
    const SourceSearch search = source_search_make(directories, files[0]);
    if (shows_assembly)
        return disassembly_print(&(Disassembly){&view, events, search, functions, top}, &error)
                   ? 0
                   : cli_report(error);
    g_autofree bool *chosen = choose_files(view.profile, sources, &error);
    if (!chosen)
        return cli_report(error);
    if (!options.event && events.of[0] == derive_find_main_event(view.profile) &&
        view.totals.of[PROFILE_TOT_B])
        events.of[events.count++] = PROFILE_TOT_B;

    g_autoptr(Grouping) lines = group_profile(view.profile, GROUP_LINE, NULL);
    Annotation annotation = {
        .view = &view,
        .lines = lines,
        .events = events,
        .context = context_lines,
        .search = search,
    };
    for (uint32_t index = 0; index < events.count; index++)
        annotation.least_costs[index] = view_find_share(&view, events.of[index], percent);
    view_print_head(&view, &events);
    note_missing_lines(&annotation, chosen);
    print_files(&annotation, chosen, top);
    return 0;
}

const Command annotate_command = {
    .name = "annotate",
    .operands = "[FILE...]",
    .summary = "Show source lines or instructions with their costs",
    .details = "A line's inclusive cost has that of the calls on it, inlined or not.",
    .examples = "  vgprof annotate\n"
                "  vgprof annotate --source=parser.cpp --event=totBk,allocIr\n"
                "  vgprof annotate --asm --function=parse --event=Ir,D1mr\n"
                "  vgprof annotate --source-dir=$HOME/project --context=1000 ci.vgprof",
    .run = run_annotate,
};
