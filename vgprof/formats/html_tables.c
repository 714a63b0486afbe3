#include "config.h"

#include "formats/html_tables.h"

#include <stdlib.h>
#include <string.h>

#include "formats/export.h"
#include "formats/members.h"
#include "profile/diff.h"
#include "profile/short_name.h"

enum { ROWS_KEPT_WHOLE = 2000, ROWS_PER_COLUMN = 500 };

typedef enum { FIGURE_SELF, FIGURE_INCLUSIVE, FIGURE_CALLS } Figure;

/* The events that are shown, and the number of each in both profiles. */
typedef struct {
    uint32_t ids[STACK_SIDES][PROFILE_EVENT_LIMIT];
    uint32_t count;
} Shown;

void html_side_init(HtmlSide *side, const Profile *profile)
{
    *side = (HtmlSide){profile, profile ? short_name_list(profile) : NULL,
                       profile ? profile_unique_names(profile) : NULL};
}

void html_side_clear(HtmlSide *side)
{
    g_strfreev(side->short_names);
    g_strfreev(side->full_names);
}

void html_add_names(json_object *entry, const char *name, const char *full)
{
    members_put_text(entry, "name", name);
    if (strcmp(name, full) != 0)
        members_put_text(entry, "full", full);
}

void html_add_place(json_object *entry, const Profile *profile, ProfileLocation location,
                    uint32_t object)
{
    if (!location.file && !object)
        return;
    g_autofree char *name = g_path_get_basename(location.file ? profile->files.at[location.file]
                                                              : profile->objects.at[object].path);
    g_autofree char *with_line = g_strdup_printf("%s:%u", name, location.line);
    members_put_text(entry, "place", location.file && location.line ? with_line : name);
}

/* ---- Choosing rows ---- */

static uint64_t read_figure(const GroupRow *row, Figure figure, uint32_t event)
{
    if (!row)
        return 0;
    if (figure == FIGURE_CALLS)
        return row->calls;
    return (figure == FIGURE_SELF ? &row->self : &row->inclusive)->of[event];
}

typedef struct {
    uint64_t size;
    uint32_t pair;
} Ranked;

static int compare_largest_first(const void *left, const void *right)
{
    const Ranked *a = left;
    const Ranked *b = right;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return a->pair < b->pair ? -1 : 1;
}

/* Marks the pairs that are largest in one column, or changed most in it. */
static void choose_largest(const GArray *pairs, Figure figure, uint32_t old_event,
                           uint32_t new_event, bool *is_chosen)
{
    g_autofree Ranked *ranked = g_new(Ranked, pairs->len);
    uint32_t count = 0;
    for (uint32_t i = 0; i < pairs->len; i++) {
        const DiffPair *pair = &g_array_index(pairs, DiffPair, i);
        const uint64_t old = read_figure(pair->old, figure, old_event);
        const uint64_t new = read_figure(pair->new, figure, new_event);
        if (old != new)
            ranked[count++] = (Ranked){MAX(old, new) - MIN(old, new), i};
    }
    qsort(ranked, count, sizeof *ranked, compare_largest_first);
    for (uint32_t i = 0; i < MIN(count, ROWS_PER_COLUMN); i++)
        is_chosen[ranked[i].pair] = true;
}

/* For each pair, whether the page has it. */
static bool *choose_rows(const GArray *pairs, const Shown *shown, bool has_inclusive)
{
    bool *is_chosen = g_new(bool, pairs->len);
    for (uint32_t i = 0; i < pairs->len; i++)
        is_chosen[i] = pairs->len <= ROWS_KEPT_WHOLE;
    if (pairs->len <= ROWS_KEPT_WHOLE)
        return is_chosen;

    for (Figure figure = 0; figure <= (has_inclusive ? FIGURE_INCLUSIVE : FIGURE_SELF); figure++)
        for (uint32_t i = 0; i < shown->count; i++)
            choose_largest(pairs, figure, shown->ids[STACK_BEFORE][i], shown->ids[STACK_AFTER][i],
                           is_chosen);
    if (has_inclusive)
        choose_largest(pairs, FIGURE_CALLS, 0, 0, is_chosen);
    return is_chosen;
}

/* ---- Describing them ---- */

static json_object *describe_costs(const Grouping *grouping, const GroupCosts *costs,
                                   const Shown *shown, StackSide side)
{
    json_object *figures = json_object_new_object();
    for (uint32_t i = 0; i < shown->count; i++) {
        const uint32_t id = shown->ids[side][i];
        const char *name = grouping->profile->events[id].name;
        if (!(grouping->events & EVENT_BIT(id)))
            continue;
        if (!group_is_known(costs, id))
            json_object_object_add(figures, name, NULL);
        else if (costs->of[id])
            members_put_number(figures, name, costs->of[id]);
    }
    return figures;
}

static json_object *describe_figures(const Grouping *grouping, const GroupRow *row,
                                     const Shown *shown, StackSide side)
{
    json_object *entry = json_object_new_object();
    if (!row)
        return entry;
    json_object_object_add(entry, "self", describe_costs(grouping, &row->self, shown, side));
    if (grouping->by == GROUP_FUNCTION) {
        json_object_object_add(entry, "inclusive",
                               describe_costs(grouping, &row->inclusive, shown, side));
        json_object_object_add(entry, "calls",
                               row->is_called ? json_object_new_uint64(row->calls) : NULL);
        if (row->inclusive.doubts)
            members_put_text(entry, "inexact", inclusive_explain(row->inclusive.doubts));
        if (row->is_inlined)
            members_put_flag(entry, "inlined", true);
    }
    return entry;
}

static void add_site_types(json_object *entry, const Profile *profile, const GArray *shares)
{
    if (!shares || shares->len == 0)
        return;
    const uint32_t type = g_array_index(shares, GroupShare, 0).id;
    if (!type && shares->len == 1)
        return;
    g_autofree char *name = short_name_of_type(type ? profile->types.at[type] : GROUP_UNTYPED);
    g_autofree char *with_others = g_strdup_printf("%s and %u more", name, shares->len - 1);
    members_put_text(entry, "type", shares->len > 1 ? with_others : name);
}

static void add_identity(json_object *entry, const HtmlSide *side, const Grouping *grouping,
                         const GroupRow *row)
{
    const Profile *profile = side->profile;
    if (grouping->by == GROUP_TYPE) {
        const char *full = row->id ? profile->types.at[row->id] : GROUP_UNTYPED;
        g_autofree char *name = short_name_of_type(full);
        html_add_names(entry, name, full);
        return;
    }
    html_add_names(entry, row->function ? side->short_names[row->function] : STACK_NONE_NAME,
                   row->function ? side->full_names[row->function] : STACK_NONE_NAME);
    html_add_place(entry, profile, group_locate_row(grouping, row),
                   profile->functions.at[row->function].object);
    if (grouping->by == GROUP_SITE)
        add_site_types(entry, profile, row->blocks->shares);
}

static GArray *pair_rows(const Grouping *before, const Grouping *after)
{
    if (before)
        return diff_match_rows(before, after);
    GArray *pairs = g_array_sized_new(false, false, sizeof(DiffPair), after->count);
    for (uint32_t i = 0; i < after->count; i++)
        g_array_append_vals(pairs, &(DiffPair){.new = &after->rows[i]}, 1);
    return pairs;
}

static json_object *describe_table(const HtmlSide sides[STACK_SIDES], const Shown *shown,
                                   const char *title, GroupBy by)
{
    const Profile *baseline = sides[STACK_BEFORE].profile;
    g_autoptr(Grouping) after = group_profile(sides[STACK_AFTER].profile, by, NULL);
    g_autoptr(Grouping) before = baseline ? group_profile(baseline, by, NULL) : NULL;
    g_autoptr(GArray) pairs = pair_rows(before, after);
    g_autofree bool *is_chosen = choose_rows(pairs, shown, by == GROUP_FUNCTION);

    json_object *rows = json_object_new_array();
    for (uint32_t i = 0; i < pairs->len; i++) {
        if (!is_chosen[i])
            continue;
        const DiffPair *pair = &g_array_index(pairs, DiffPair, i);
        json_object *entry = describe_figures(after, pair->new, shown, STACK_AFTER);
        if (before)
            json_object_object_add(entry, "before",
                                   describe_figures(before, pair->old, shown, STACK_BEFORE));
        if (pair->new)
            add_identity(entry, &sides[STACK_AFTER], after, pair->new);
        else if (before)
            add_identity(entry, &sides[STACK_BEFORE], before, pair->old);
        json_object_array_add(rows, entry);
    }

    json_object *table = json_object_new_object();
    members_put_text(table, "title", title);
    members_put_flag(table, "ofHeap", by != GROUP_FUNCTION);
    members_put_number(table, "omitted", pairs->len - json_object_array_length(rows));
    json_object_object_add(table, "rows", rows);
    return table;
}

json_object *html_describe_tables(const HtmlSide sides[STACK_SIDES], EventSet events)
{
    const Profile *baseline = sides[STACK_BEFORE].profile;
    Shown shown = {0};
    EVENT_FOR_EACH (id, events) {
        const char *name = sides[STACK_AFTER].profile->events[id].name;
        shown.ids[STACK_BEFORE][shown.count] = baseline ? profile_find_event(baseline, name) : 0;
        shown.ids[STACK_AFTER][shown.count++] = id;
    }
    json_object *tables = json_object_new_array();
    json_object_array_add(tables, describe_table(sides, &shown, "Functions", GROUP_FUNCTION));
    if (events >> PROFILE_TOT_B & 1) {
        json_object_array_add(tables, describe_table(sides, &shown, "Sites", GROUP_SITE));
        json_object_array_add(tables, describe_table(sides, &shown, "Types", GROUP_TYPE));
    }
    return tables;
}
