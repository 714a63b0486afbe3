#include "config.h"

#include "cli/summary.h"

#include "cli/footprint.h"
#include "cli/rates.h"
#include "profile/collections.h"
#include "profile/derive.h"

enum { SITE_ROWS = 5, FUNCTION_ROWS = 5, WRAPPER_NAMES = 16, LABEL_WIDTH = 14 };

/* Below this share of the instructions, the allocator's cost matters less than the bytes. */
static const double busy_allocator_share = 0.01;

static void print_heap(const View *view, const char *label, const GroupCosts *costs, FILE *stream)
{
    if (!group_is_known(costs, PROFILE_TOT_B)) {
        terminal_print(stream, TERMINAL_PLAIN, "%-*sunknown", LABEL_WIDTH, label);
        return;
    }
    g_autofree char *blocks = terminal_format_many(costs->of[PROFILE_TOT_BK], "block");
    g_autofree char *bytes = view_format_cost(view, costs, PROFILE_TOT_B, true);
    g_autofree char *peak = view_format_cost(view, costs, PROFILE_PEAK_B, true);
    g_autofree char *live = view_format_cost(view, costs, PROFILE_CUR_B, true);
    terminal_wrap(stream, TERMINAL_PLAIN, "%-*s%s in %s; %s %s; still live %s", LABEL_WIDTH, label,
                  bytes, blocks, view->profile->processes.count > 2 ? "sum of peaks" : "peak", peak,
                  live);
}

static void print_heaps(const View *view, FILE *stream)
{
    print_heap(view, "Heap", &view->totals, stream);
    g_autoptr(Grouping) heaps = group_profile(view->profile, GROUP_HEAP, NULL);
    group_keep_block_heaps(heaps);
    group_sort(heaps, PROFILE_TOT_B, false);
    if (heaps->count == 1 && heaps->rows[0].id == PROFILE_HEAP_C &&
        group_is_known(&view->totals, PROFILE_TOT_B))
        return;
    for (uint32_t index = 0; index < heaps->count; index++) {
        g_autofree char *label = g_strconcat("  ", group_heap_names[heaps->rows[index].id], NULL);
        print_heap(view, label, &heaps->rows[index].self, stream);
    }
}

/* Prints "LABEL  12.3% of the instructions (1,234)". */
static void print_instructions(const View *view, const char *label, const char *lead,
                               uint64_t instructions, FILE *stream)
{
    g_autofree char *share = terminal_format_share(instructions, view->totals.of[PROFILE_IR]);
    g_autofree char *count = terminal_format_count(instructions);
    terminal_wrap(stream, TERMINAL_PLAIN, "%-*s%s%s of the instructions (%s)", LABEL_WIDTH, label,
                  lead, share, count);
}

void summary_print_totals(const View *view, bool is_of_heap, FILE *stream)
{
    const GroupCosts *totals = &view->totals;
    const uint32_t main_event = derive_find_main_event(view->profile);
    g_autofree char *cycles = view_format_cost(view, totals, main_event, false);
    if (main_event != PROFILE_IR)
        terminal_print(stream, TERMINAL_PLAIN, "%-*s%s (an estimate)", LABEL_WIDTH, "Cycles",
                       cycles);
    g_autofree char *instructions = view_format_cost(view, totals, PROFILE_IR, false);
    terminal_print(stream, TERMINAL_PLAIN, "%-*s%s", LABEL_WIDTH, "Instructions", instructions);
    rates_print(view, LABEL_WIDTH, stream);
    if (totals->of[PROFILE_ALLOC_IR] && group_is_known(totals, PROFILE_ALLOC_IR))
        print_instructions(view, "Allocator", "", totals->of[PROFILE_ALLOC_IR], stream);

    Collections collections;
    g_array_unref(collections_list(view->profile, &collections));
    g_autofree char *count = terminal_format_count(collections.count);
    g_autofree char *lead = g_strconcat(count, ", with ", NULL);
    if (collections.count)
        print_instructions(view, "Collections", lead, collections.instructions, stream);
    if (view->profile->events[PROFILE_TOT_B].is_present)
        print_heaps(view, stream);
    footprint_print(view, is_of_heap, LABEL_WIDTH, stream);
}

static void put_site(Grid *grid, const View *view, const Grouping *sites, const GroupRow *row)
{
    char *share =
        group_is_known(&row->self, PROFILE_ALLOC_IR)
            ? terminal_format_share(row->self.of[PROFILE_ALLOC_IR], view->totals.of[PROFILE_IR])
            : g_strdup("unknown");
    grid_put(grid, "instr.", GRID_FIGURE, share);
    grid_put(grid, "blocks", GRID_FIGURE, view_format_cost(view, &row->self, PROFILE_TOT_BK, true));
    grid_put(grid, "bytes", GRID_FIGURE, view_format_cost(view, &row->self, PROFILE_TOT_B, true));
    grid_put(grid, "site", GRID_SITE, view_name_row(view, sites, row));
    grid_put(grid, "type", GRID_TYPE, view_name_shares(view, sites, row));
    grid_end_row(grid);
}

static int compare_by_blocks(const void *left, const void *right, void *blocks)
{
    const uint64_t one = ((const uint64_t *)blocks)[*(const uint32_t *)left];
    const uint64_t other = ((const uint64_t *)blocks)[*(const uint32_t *)right];
    return (one < other) - (one > other);
}

static void print_wrappers(const View *view, FILE *stream)
{
    g_autofree uint64_t *blocks = stacks_count_wrapped(view->profile);
    g_autoptr(GArray) wrappers = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t id = 1; id < view->profile->functions.count; id++)
        if (blocks[id])
            g_array_append_val(wrappers, id);
    g_array_sort_with_data(wrappers, compare_by_blocks, blocks);

    g_autoptr(GString) names = g_string_new(NULL);
    for (guint index = 0; index < MIN(wrappers->len, WRAPPER_NAMES); index++)
        g_string_append_printf(names, index ? ", %s" : "%s",
                               view->names[g_array_index(wrappers, uint32_t, index)]);
    if (wrappers->len > WRAPPER_NAMES)
        g_string_append_printf(names, " and %u more", wrappers->len - WRAPPER_NAMES);
    if (wrappers->len)
        terminal_wrap(stream, TERMINAL_PLAIN,
                      "Wrappers seen through (--keep-wrappers shows them as sites): %s.",
                      names->str);
}

static void print_sites(const View *view, FILE *stream)
{
    const uint64_t instructions = view->totals.of[PROFILE_IR];
    const bool is_busy =
        (double)view->totals.of[PROFILE_ALLOC_IR] >= busy_allocator_share * (double)instructions;
    g_autoptr(Grouping) sites = group_profile(view->profile, GROUP_SITE, NULL);
    group_sort(sites, is_busy ? PROFILE_ALLOC_IR : PROFILE_TOT_B, false);

    g_autoptr(Grid) grid = grid_new();
    uint32_t count = 0;
    uint64_t freeing = 0;
    for (const GroupRow *row = sites->rows; row < sites->rows + sites->count; row++) {
        if (!row->self.of[PROFILE_TOT_BK])
            freeing += row->self.of[PROFILE_ALLOC_IR];
        else if (count++ < SITE_ROWS)
            put_site(grid, view, sites, row);
    }
    if (!count)
        return;
    fputc('\n', stream);
    terminal_wrap(stream, TERMINAL_PLAIN, "The lines that %s (%u of %u):",
                  is_busy ? "keep the allocator busiest" : "allocate most", MIN(count, SITE_ROWS),
                  count);
    grid_print(grid, stream);
    g_autofree char *share = terminal_format_share(freeing, instructions);
    if (is_busy && freeing)
        terminal_wrap(stream, TERMINAL_PLAIN, "Lines that only free take %s more.", share);
    print_wrappers(view, stream);
}

static void print_functions(const View *view, FILE *stream)
{
    g_autoptr(Grouping) functions = group_profile(view->profile, GROUP_FUNCTION, NULL);
    const uint32_t event = derive_find_main_event(view->profile);
    group_sort(functions, event, false);
    g_autoptr(Grid) grid = grid_new();
    for (uint32_t index = 0; index < MIN(functions->count, FUNCTION_ROWS); index++) {
        const GroupRow *row = &functions->rows[index];
        grid_put(grid, "  self", GRID_FIGURE, view_format_share(view, &row->self, event));
        grid_put(grid, "incl.", GRID_FIGURE, view_format_share(view, &row->inclusive, event));
        rates_put(grid, view, &row->self, event);
        grid_put(grid, "function", GRID_FUNCTION, view_name_row(view, functions, row));
        grid_end_row(grid);
    }
    if (!view->totals.of[PROFILE_IR])
        return;
    fputc('\n', stream);
    terminal_wrap(stream, TERMINAL_PLAIN, "The functions that %s:",
                  event == PROFILE_IR ? "run most instructions (not time: try --cache-sim=yes)"
                                      : "take most cycles, by estimate");
    grid_print(grid, stream);
}

void summary_print(const View *view, FILE *stream)
{
    view_print_title(view, stream);
    summary_print_totals(view, false, stream);
    view_print_notes(view, stream);
    footprint_print_mappers(view, false, SITE_ROWS, stream);
    print_sites(view, stream);
    print_functions(view, stream);
}
