#include "config.h"

#include "formats/html_details.h"

#include <stdlib.h>

#include "profile/neighbours.h"

/* Of links, and of lines. */
enum { DETAIL_LIMIT = 40000 };

typedef struct {
    uint64_t count;
    bool is_called;
    bool is_inlined;
} Calls;

typedef struct {
    uint32_t of; /* a row */
    uint32_t role;
    uint32_t other; /* a row */
    Calls calls[STACK_SIDES];
} Link;

typedef struct {
    uint32_t of; /* a row */
    uint32_t location;
} Line;

typedef struct {
    HtmlLens *lens;
    TABLE(Link) links;
    Columns link_costs[STACK_SIDES];
    TABLE(Line) lines;
    Columns own_costs; /* by line */
    Columns inclusive_costs;
} Details;

/* ---- Summing ---- */

/* Adds the row `id` of `costs` to a link, and returns the link's calls. */
static Calls *add_link(Details *details, StackSide side, Link key, const Columns *costs,
                       uint32_t id)
{
    const uint32_t link = table_intern(&details->links.any, &key);
    columns_add_row(&details->link_costs[side], link, costs, id);
    return &details->links.at[link].calls[side];
}

static void add_line(Details *details, Line key, bool is_own, const Columns *costs, uint32_t id)
{
    const uint32_t line = table_intern(&details->lines.any, &key);
    columns_add_row(&details->inclusive_costs, line, costs, id);
    if (is_own)
        columns_add_row(&details->own_costs, line, costs, id);
}

static void add_calls(Details *details, StackSide index)
{
    const HtmlSide *side = &details->lens->sides[index];
    const HtmlEvents *events = details->lens->events;
    EventSet shown = 0;
    for (uint32_t i = 0; i < events->count; i++)
        shown |= EVENT_BIT(events->ids[index][i]);

    g_auto(Columns) costs = {0};
    Neighbours found = neighbours_find_all(side->profile, shown, &costs);
    for (uint32_t id = 1; id < found.count; id++) {
        const Neighbour *neighbour = &found.at[id];
        const Link key = {side->function_rows[neighbour->of], neighbour->role,
                          .other = side->function_rows[neighbour->function]};
        if (!key.of || (neighbour->function && !key.other))
            continue;
        Calls *calls = add_link(details, index, key, &costs, id);
        calls->count += neighbour->calls;
        calls->is_called |= neighbour->is_called;
        calls->is_inlined |= neighbour->is_inlined;
        if (index == STACK_AFTER && neighbour->role == NEIGHBOUR_CALLEE)
            add_line(details, (Line){key.of, neighbour->location}, false, &costs, id);
    }
    table_clear(&found.any);
}

static void add_blocks(Details *details, StackSide index)
{
    const HtmlSide *side = &details->lens->sides[index];
    const Profile *profile = side->profile;
    const Columns *costs = &profile->heap_costs;
    for (uint32_t id = 1; id < profile->heap.count; id++) {
        const HtmlBlocks *rows = &side->blocks[id];
        add_link(details, index, (Link){rows->site, NEIGHBOUR_CALLER, .other = rows->caller}, costs,
                 id);
        add_link(details, index, (Link){rows->site, NEIGHBOUR_CALLEE, .other = rows->type}, costs,
                 id);
        add_link(details, index, (Link){rows->type, NEIGHBOUR_CALLER, .other = rows->site}, costs,
                 id);
        if (index != STACK_AFTER || !rows->site)
            continue;
        const ProfileHeapRow *row = &profile->heap.at[id];
        const uint32_t function = side->function_rows[profile->contexts.at[row->context].function];
        const uint32_t site_line = details->lens->rows.at[rows->site].of[index]->location;
        add_line(details, (Line){function, row->location}, true, costs, id);
        add_line(details, (Line){rows->site, site_line}, true, costs, id);
        add_line(details, (Line){rows->type, site_line}, true, costs, id);
    }
}

static void add_accesses(Details *details, StackSide index)
{
    const HtmlSide *side = &details->lens->sides[index];
    const Columns *costs = &side->profile->access_costs;
    for (uint32_t id = 1; id < side->profile->accesses.count; id++) {
        const HtmlAccess *access = &side->accesses[id];
        const uint32_t user = side->function_rows[access->user.function];
        const uint32_t rows[] = {access->site, access->type};
        for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
            add_link(details, index, (Link){rows[i], NEIGHBOUR_CALLER, .other = user}, costs, id);
            if (index == STACK_AFTER)
                add_line(details, (Line){rows[i], access->user.location}, true, costs, id);
        }
        add_link(details, index, (Link){access->site, NEIGHBOUR_CALLEE, .other = access->type},
                 costs, id);
    }
}

static void add_code(Details *details)
{
    const HtmlSide *side = &details->lens->sides[STACK_AFTER];
    const Profile *profile = side->profile;
    for (uint32_t id = 1; id < profile->lines.count; id++) {
        const ProfileLine *line = &profile->lines.at[id];
        const uint32_t function = side->function_rows[profile->scopes.at[line->scope].function];
        add_line(details, (Line){function, line->location}, true, &profile->line_costs, id);
    }
}

/* ---- Choosing ---- */

/* Raises each of `count` shares to the largest that its row of `costs` has of a shown event. */
static void weigh(const HtmlLens *lens, StackSide side, const Columns *costs, double *shares,
                  uint32_t count)
{
    const uint64_t *totals = lens->sides[side].groupings[HTML_FUNCTIONS]->totals.of;
    for (uint32_t i = 0; i < lens->events->count; i++) {
        const uint32_t event = lens->events->ids[side][i];
        for (uint32_t id = 1; totals[event] && id < count; id++)
            shares[id] =
                MAX(shares[id], (double)columns_get(costs, event, id) / (double)totals[event]);
    }
}

static int compare_largest_first(const void *left, const void *right)
{
    const double one = *(const double *)left;
    const double other = *(const double *)right;
    return (one < other) - (one > other);
}

/* The share that no more than DETAIL_LIMIT exceed. */
static double find_cut(const double *shares, uint32_t count)
{
    if (count <= DETAIL_LIMIT)
        return -1;
    g_autofree double *sorted = g_memdup2(shares, count * sizeof *shares);
    qsort(sorted, count, sizeof *sorted, compare_largest_first);
    return sorted[DETAIL_LIMIT];
}

/* ---- Packing ---- */

static GString *open_entry(GString **list)
{
    if (!*list)
        *list = g_string_new(NULL);
    html_pack_text(*list, "[");
    return *list;
}

static void pack_costs(GString *packed, const HtmlLens *lens, StackSide side, const Columns *costs,
                       uint32_t id)
{
    ProfileCosts sums = {0};
    columns_sum_row(costs, id, sums.of);
    html_pack_costs(packed, lens->events, side, sums.of);
}

static void pack_links(const Details *details)
{
    HtmlLens *lens = details->lens;
    const uint32_t count = details->links.count;
    g_autofree double *shares = g_new0(double, count);
    for (StackSide side = 0; side < lens->side_count; side++)
        weigh(lens, side, &details->link_costs[side], shares, count);
    const double cut = find_cut(shares, count);
    for (uint32_t id = 1; id < count; id++) {
        const Link *link = &details->links.at[id];
        if (shares[id] <= cut || !link->of)
            continue;
        lens->rows.at[link->of].is_kept = lens->rows.at[link->other].is_kept = true;
        GString *packed = open_entry(&lens->rows.at[link->of].links);
        html_pack_number(packed, link->role);
        html_pack_number(packed, link->other);
        for (StackSide side = 0; side < lens->side_count; side++) {
            if (link->calls[side].is_called)
                html_pack_number(packed, link->calls[side].count);
            else
                html_pack_text(packed, "null");
            html_pack_number(packed, link->calls[side].is_inlined);
            pack_costs(packed, lens, side, &details->link_costs[side], id);
        }
        g_string_append_c(packed, ']');
    }
}

static void pack_lines(const Details *details, HtmlFiles *files)
{
    HtmlLens *lens = details->lens;
    const Profile *profile = lens->sides[STACK_AFTER].profile;
    const uint32_t count = details->lines.count;
    g_autofree double *shares = g_new0(double, count);
    weigh(lens, STACK_AFTER, &details->inclusive_costs, shares, count);
    const double cut = MAX(find_cut(shares, count), 0);
    for (uint32_t id = 1; id < count; id++) {
        const Line *line = &details->lines.at[id];
        if (shares[id] <= cut || !line->of)
            continue;
        const ProfileLocation location = profile->locations.at[line->location];
        html_files_keep(files, location);
        GString *packed = open_entry(&lens->rows.at[line->of].lines);
        html_pack_number(packed, location.file);
        html_pack_number(packed, location.line);
        pack_costs(packed, lens, STACK_AFTER, &details->own_costs, id);
        pack_costs(packed, lens, STACK_AFTER, &details->inclusive_costs, id);
        g_string_append_c(packed, ']');
    }
}

void html_add_details(HtmlLens *lens, HtmlFiles *files)
{
    Details details = {.lens = lens};
    TABLE_INIT(details.links, offsetof(Link, other) + sizeof(uint32_t));
    TABLE_INIT(details.lines, sizeof(Line));
    for (StackSide side = 0; side < lens->side_count; side++) {
        add_calls(&details, side);
        add_blocks(&details, side);
        add_accesses(&details, side);
    }
    add_code(&details);
    pack_links(&details);
    pack_lines(&details, files);

    table_clear(&details.links.any);
    table_clear(&details.lines.any);
    columns_clear(&details.link_costs[STACK_AFTER]);
    columns_clear(&details.link_costs[STACK_BEFORE]);
    columns_clear(&details.own_costs);
    columns_clear(&details.inclusive_costs);
}
