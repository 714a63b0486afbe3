#include "config.h"

#include "formats/html_rows.h"

#include <stdlib.h>
#include <string.h>

#include "formats/html_mentions.h"
#include "formats/members.h"
#include "profile/filter.h"
#include "profile/short_name.h"
#include "profile/stacks.h"

enum { ROWS_KEPT_WHOLE = 2000, ROWS_PER_COLUMN = 500 };

/* ---- Choosing rows ---- */

typedef enum { FIGURE_SELF, FIGURE_INCLUSIVE, FIGURE_CALLS } Figure;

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
    uint32_t row;
} Ranked;

static int compare_largest_first(const void *left, const void *right)
{
    const Ranked *a = left;
    const Ranked *b = right;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return a->row < b->row ? -1 : 1;
}

/* Keeps the rows that are largest in one column, or changed most in it. */
static void keep_largest(HtmlLens *lens, HtmlTable table, Figure figure, uint32_t event)
{
    g_autofree Ranked *ranked = g_new(Ranked, lens->rows.count);
    uint32_t count = 0;
    for (uint32_t id = 1; id < lens->rows.count; id++) {
        const HtmlRow *row = &lens->rows.at[id];
        const uint64_t old =
            read_figure(row->of[STACK_BEFORE], figure, lens->events->ids[STACK_BEFORE][event]);
        const uint64_t new =
            read_figure(row->of[STACK_AFTER], figure, lens->events->ids[STACK_AFTER][event]);
        if (row->table == table && old != new)
            ranked[count++] = (Ranked){MAX(old, new) - MIN(old, new), id};
    }
    qsort(ranked, count, sizeof *ranked, compare_largest_first);
    for (uint32_t i = 0; i < MIN(count, ROWS_PER_COLUMN); i++)
        lens->rows.at[ranked[i].row].is_kept = true;
}

/* A site's row names its function and its types. */
static void keep_named(HtmlLens *lens, StackSide index)
{
    const HtmlSide *side = &lens->sides[index];
    for (uint32_t id = 1; id < lens->rows.count; id++) {
        const GroupRow *site = lens->rows.at[id].of[index];
        if (!site || lens->rows.at[id].table != HTML_SITES || !lens->rows.at[id].is_kept)
            continue;
        lens->rows.at[side->function_rows[site->function]].is_kept = true;
        for (uint32_t i = 0; i < site->blocks->shares->len; i++) {
            const uint32_t type = g_array_index(site->blocks->shares, GroupShare, i).id;
            lens->rows.at[side->type_rows[type]].is_kept = true;
        }
    }
}

static void choose_rows(HtmlLens *lens)
{
    uint32_t counts[HTML_TABLES] = {0};
    for (uint32_t id = 1; id < lens->rows.count; id++)
        counts[lens->rows.at[id].table]++;
    for (uint32_t id = 1; id < lens->rows.count; id++)
        lens->rows.at[id].is_kept |= counts[lens->rows.at[id].table] <= ROWS_KEPT_WHOLE;
    for (uint32_t event = 0; event < lens->events->count; event++) {
        for (HtmlTable table = 0; table < HTML_TABLES; table++)
            keep_largest(lens, table, FIGURE_SELF, event);
        keep_largest(lens, HTML_FUNCTIONS, FIGURE_INCLUSIVE, event);
    }
    keep_largest(lens, HTML_FUNCTIONS, FIGURE_CALLS, 0);
    for (StackSide side = 0; side < lens->side_count; side++)
        keep_named(lens, side);
}

/* ---- Describing them ---- */

typedef struct {
    const HtmlLens *lens;
    StackSide index;
    const Profile *profile;
    const HtmlFiles *files;
    char **short_names;
    char **full_names;
    bool *shares_calls; /* by type */
} Describer;

static void add_costs(json_object *entry, const char *key, const Describer *describer,
                      const GroupCosts *costs)
{
    GString *text = g_string_new(NULL);
    html_pack_costs(text, describer->lens->events, describer->index, costs->of);
    members_put_json(entry, key, text->str);
    g_string_free(text, TRUE);
}

static void add_figures(json_object *entry, const Describer *describer, const HtmlRow *row)
{
    const GroupRow *figures = row->of[describer->index];
    add_costs(entry, "self", describer, &figures->self);
    if (row->table == HTML_TYPES && describer->shares_calls[figures->id])
        members_put_flag(entry, "sharesCalls", true);
    if (row->table != HTML_FUNCTIONS)
        return;
    add_costs(entry, "inclusive", describer, &figures->inclusive);
    members_put_if_known(entry, "calls", figures->calls, figures->is_called);
    if (figures->inclusive.doubts)
        members_put_text(entry, "inexact", inclusive_explain(figures->inclusive.doubts));
    if (figures->is_inlined)
        members_put_flag(entry, "inlined", true);
}

static void add_names(json_object *entry, const char *name, const char *full)
{
    members_put_text(entry, "name", name);
    if (strcmp(name, full) != 0)
        members_put_text(entry, "full", full);
}

static const char *name_kind(const ProfileFunction *function)
{
    if (function->flags & PROFILE_FUNCTION_ALLOCATOR)
        return "allocator";
    return filter_is_system(function) ? "library" : "own";
}

static void add_site(json_object *entry, const Describer *describer, const GroupRow *row)
{
    const HtmlSide *side = &describer->lens->sides[describer->index];
    members_put_number(entry, "function", side->function_rows[row->function]);
    json_object *types = members_put_array(entry, "types");
    for (uint32_t i = 0; i < row->blocks->shares->len; i++) {
        const uint32_t type = g_array_index(row->blocks->shares, GroupShare, i).id;
        json_object_array_add(types, json_object_new_uint64(side->type_rows[type]));
    }
}

static void add_identity(json_object *entry, const Describer *describer, const HtmlRow *row)
{
    const Profile *profile = describer->profile;
    const GroupRow *figures = row->of[describer->index];
    g_autofree char *key = html_make_key(row->table, describer->index, figures->id,
                                         (StackPlace){figures->function, figures->location});
    members_put_text(entry, "key", key);
    members_put_number(entry, "table", row->table);
    if (row->table == HTML_SITES)
        add_site(entry, describer, figures);
    if (row->table == HTML_TYPES || figures->id) {
        const char *full = figures->id ? profile->types.at[figures->id] : GROUP_UNTYPED;
        g_autofree char *name = short_name_of_type(full);
        add_names(entry, name, full);
        members_put_text(entry, "kind", figures->id ? "type" : "untyped");
        return;
    }

    const uint32_t id = figures->function;
    const Grouping *grouping = describer->lens->sides[describer->index].groupings[row->table];
    g_autofree char *place = html_files_name_place(
        describer->files, group_locate_row(grouping, figures), profile->functions.at[id].object);
    add_names(entry, id ? describer->short_names[id] : STACK_NONE_NAME,
              id ? describer->full_names[id] : STACK_NONE_NAME);
    members_put_text(entry, "kind", name_kind(&profile->functions.at[id]));
    if (place)
        members_put_text(entry, "place", place);
}

/* Adds what one profile says to `entries`, which is by row, and NULL for those that are not kept.
 */
static void describe_side(json_object *const *entries, const HtmlLens *lens, StackSide side,
                          const HtmlFiles *files)
{
    const Profile *profile = lens->sides[side].profile;
    g_auto(GStrv) short_names = short_name_list(profile);
    g_auto(GStrv) full_names = profile_unique_names(profile);
    g_autofree bool *shares_calls = stacks_find_types_sharing_calls(profile);
    const Describer describer = {lens, side, profile, files, short_names, full_names, shares_calls};
    for (uint32_t id = 1; id < lens->rows.count; id++) {
        const HtmlRow *row = &lens->rows.at[id];
        json_object *figures = entries[id];
        if (!figures)
            continue;
        if (side == STACK_BEFORE)
            members_put(entries[id], "before", figures = json_object_new_object());
        if (!row->of[side])
            continue;
        if (side == STACK_AFTER || !row->of[STACK_AFTER])
            add_identity(entries[id], &describer, row);
        add_figures(figures, &describer, row);
    }
}

void html_add_rows(json_object *entry, HtmlLens *lens, HtmlFiles *const files[STACK_SIDES])
{
    choose_rows(lens);
    json_object *rows = json_object_new_object();
    g_autofree json_object **entries = g_new0(json_object *, lens->rows.count);
    uint32_t omitted[HTML_TABLES] = {0};
    for (uint32_t id = 1; id < lens->rows.count; id++) {
        const HtmlRow *row = &lens->rows.at[id];
        omitted[row->table] += !row->is_kept;
        if (!row->is_kept)
            continue;
        members_put_numbered(rows, id, entries[id] = json_object_new_object());
        if (row->links)
            members_put_text(entries[id], "links", row->links->str);
        if (row->lines)
            members_put_text(entries[id], "lines", row->lines->str);
    }
    for (StackSide side = 0; side < lens->side_count; side++)
        describe_side(entries, lens, side, files[side]);

    members_put(entry, "rows", rows);
    json_object *counts = members_put_array(entry, "omitted");
    for (HtmlTable table = 0; table < HTML_TABLES; table++)
        json_object_array_add(counts, json_object_new_uint64(omitted[table]));
}
