#include "config.h"

#include "cli/footprint.h"

#include "profile/footprint.h"

/* The loader and libc map less than this for themselves in any program. */
enum { NOTABLE_BYTES = 1 << 20 };

enum { CALL_NAMES = 8 };

/* Runtimes that cut their objects from mappings of their own, but can be told to use malloc. */
static const struct {
    const char *functions[4]; /* patterns; a stripped runtime still exports some */
    const char *advice;
} RECIPES[] = {
    {{"Py_RunMain", "Py_InitializeFromConfig", "_PyObject_Arena*"},
     "CPython keeps its small objects in arenas of its own. To see each one as a block, run it "
     "with PYTHONMALLOC=malloc."},
};

static void append_part(GString *text, const char *name, uint64_t bytes)
{
    g_autofree char *amount = terminal_format_bytes(bytes);
    if (bytes)
        g_string_append_printf(text, "%s%s %s", text->len ? " + " : "", name, amount);
}

static void print_parts(const View *view, const Footprint *footprint, int label_width, FILE *stream)
{
    g_autoptr(GString) parts = g_string_new(NULL);
    if (group_is_known(&view->totals, PROFILE_PEAK_B)) {
        append_part(parts, "blocks", footprint->heap);
        append_part(parts, "overhead", footprint->overhead);
    } else {
        append_part(parts, "allocators", footprint->heap + footprint->overhead);
    }
    append_part(parts, "own mappings", footprint->of_program);
    append_part(parts, "thread stacks", footprint->of_stacks);
    if (parts->len)
        terminal_wrap(stream, TERMINAL_PLAIN, "%-*s%s", label_width, "  at peak", parts->str);
}

static void print_mapped(const View *view, bool is_wanted, int label_width, FILE *stream)
{
    const int now = profile_find_event(view->profile, "mapB");
    const int at_peak = profile_find_event(view->profile, "mapPeakB");
    if (now < 0 || at_peak < 0 || (!is_wanted && view->totals.of[at_peak] < NOTABLE_BYTES))
        return;
    Footprint footprint;
    const bool is_divided = footprint_divide(view->profile, &footprint);
    g_autofree char *peak = view_format_cost(view, &view->totals, at_peak, true);
    g_autofree char *still = view_format_cost(view, &view->totals, now, true);
    g_autofree char *resident = is_divided && !footprint.is_resident_unknown
                                    ? terminal_format_bytes(footprint.resident)
                                    : NULL;
    g_autofree char *aside = resident ? g_strdup_printf(" (%s resident)", resident) : g_strdup("");
    terminal_wrap(stream, TERMINAL_PLAIN, "%-*s%s %s%s; still mapped %s", label_width, "Mapped",
                  view->profile->processes.count > 2 ? "sum of peaks" : "peak", peak, aside, still);
    if (is_divided)
        print_parts(view, &footprint, label_width, stream);
}

/* The calls that lead to a context, the outermost first, without those before main. */
static char *name_calls(const View *view, uint32_t context)
{
    const ProfileContext *contexts = view->profile->contexts.at;
    GString *calls = g_string_new(view->names[contexts[context].function]);
    for (int count = 1; contexts[contexts[context].parent].kind != PROFILE_ROOT; count++) {
        if (g_str_equal(view->names[contexts[context].function], "main"))
            break;
        context = contexts[context].parent;
        g_string_prepend(calls, " > ");
        g_string_prepend(calls,
                         count < CALL_NAMES ? view->names[contexts[context].function] : "...");
        if (count == CALL_NAMES)
            break;
    }
    return g_string_free(calls, FALSE);
}

static void print_deepest(const View *view, int label_width, FILE *stream)
{
    const Profile *profile = view->profile;
    const int event = profile_find_event(profile, "stackB");
    uint32_t deepest = 0;
    uint32_t count = 0;
    for (uint32_t id = 1; event >= 0 && id < profile->heap.count; id++) {
        const uint64_t bytes = columns_get(&profile->heap_costs, event, id);
        count += bytes != 0;
        if (bytes > columns_get(&profile->heap_costs, event, deepest))
            deepest = id;
    }
    if (!deepest)
        return;
    g_autofree char *bytes =
        terminal_format_bytes(columns_get(&profile->heap_costs, event, deepest));
    g_autofree char *calls = name_calls(view, profile->heap.at[deepest].context);
    g_autofree char *which =
        count > 1 ? g_strdup_printf(" (the deepest of %u)", count) : g_strdup("");
    terminal_wrap(stream, TERMINAL_PLAIN, "%-*s%s deep%s, in %s", label_width, "Stack", bytes,
                  which, calls);
}

void footprint_print(const View *view, bool is_wanted, int label_width, FILE *stream)
{
    print_mapped(view, is_wanted, label_width, stream);
    print_deepest(view, label_width, stream);
}

/* ---- Who mapped it ---- */

static bool has_any_function(const Profile *profile, const char *const *patterns)
{
    for (; *patterns; patterns++) {
        g_autoptr(GPatternSpec) pattern = g_pattern_spec_new(*patterns);
        for (uint32_t id = 1; id < profile->functions.count; id++)
            if (g_pattern_spec_match_string(pattern, profile->functions.at[id].name))
                return true;
    }
    return false;
}

static void print_sites(const View *view, uint32_t top, uint64_t least, FILE *stream)
{
    const int now = profile_find_event(view->profile, "mapB");
    const int at_peak = profile_find_event(view->profile, "mapPeakB");
    g_autoptr(Grouping) sites = group_sites_of_heap(view->profile, PROFILE_HEAP_MAPPED);
    group_sort(sites, at_peak, false);
    g_autoptr(Grid) grid = grid_new();
    for (uint32_t index = 0; now >= 0 && index < MIN(sites->count, top); index++) {
        const GroupRow *row = &sites->rows[index];
        if (row->self.of[at_peak] < least)
            break;
        grid_put(grid, "at peak", GRID_FIGURE, view_format_cost(view, &row->self, at_peak, true));
        grid_put(grid, "at end", GRID_FIGURE, view_format_cost(view, &row->self, now, true));
        grid_put(grid, "site", GRID_SITE, view_name_row(view, sites, row));
        grid_end_row(grid);
    }
    grid_print(grid, stream);
}

/* It goes by what is resident, since a large mapping that is never touched costs nothing. */
static bool is_mostly_outside(const View *view, const Footprint *footprint)
{
    return !footprint->is_resident_unknown && footprint->resident_of_program >= NOTABLE_BYTES &&
           footprint->resident_of_program > view->totals.of[PROFILE_PEAK_B] &&
           footprint->resident_of_program > footprint->resident / 2;
}

void footprint_print_mappers(const View *view, bool is_wanted, uint32_t top, FILE *stream)
{
    Footprint footprint;
    if (!footprint_divide(view->profile, &footprint))
        return;
    const bool is_most = is_mostly_outside(view, &footprint);
    if (!is_most && !(is_wanted && footprint.of_program >= NOTABLE_BYTES))
        return;
    g_autofree char *outside = terminal_format_bytes(footprint.resident_of_program);
    g_autofree char *all = terminal_format_bytes(footprint.resident);
    fputc('\n', stream);
    if (is_most)
        terminal_wrap(
            stream, is_wanted ? TERMINAL_BOLD : TERMINAL_PLAIN,
            "Most memory is outside the heap (%s of %s resident). It is mapped by:", outside, all);
    else
        terminal_wrap(stream, TERMINAL_BOLD, "Mapped outside the heap");
    print_sites(view, top, is_wanted ? 0 : footprint.of_program / 100, stream);
    for (size_t index = 0; is_most && index < G_N_ELEMENTS(RECIPES); index++)
        if (has_any_function(view->profile, RECIPES[index].functions))
            terminal_wrap(stream, TERMINAL_PLAIN, "%s", RECIPES[index].advice);
}

void footprint_describe(json_object *head, const View *view)
{
    Footprint footprint;
    if (!footprint_divide(view->profile, &footprint)) {
        members_put(head, "mappings", NULL);
        return;
    }
    const bool knows_heap = group_is_known(&view->totals, PROFILE_PEAK_B);
    const bool knows_resident = !footprint.is_resident_unknown;
    json_object *record = json_object_new_object();
    members_put(head, "mappings", record);
    members_put_number(record, "peakBytes", footprint.mapped);
    members_put_if_known(record, "residentBytes", footprint.resident, knows_resident);
    members_put_if_known(record, "blockBytes", footprint.heap, knows_heap);
    members_put_if_known(record, "overheadBytes", footprint.overhead, knows_heap);
    members_put_number(record, "ownBytes", footprint.of_program);
    members_put_if_known(record, "ownResidentBytes", footprint.resident_of_program, knows_resident);
    members_put_number(record, "stackBytes", footprint.of_stacks);
}
