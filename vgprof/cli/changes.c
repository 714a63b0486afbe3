#include "config.h"

#include "cli/changes.h"

#include "cli/stack_names.h"

static bool has_grown(const Change *change)
{
    return change->costs[DIFF_NEW] > change->costs[DIFF_OLD];
}

static uint64_t measure(const Change *change)
{
    const uint64_t *costs = change->costs;
    return MAX(costs[DIFF_OLD], costs[DIFF_NEW]) - MIN(costs[DIFF_OLD], costs[DIFF_NEW]);
}

char **changes_list_keys(void)
{
    g_autoptr(GStrvBuilder) keys = g_strv_builder_new();
    g_strv_builder_addv(keys, (const char **)group_by_names);
    g_strv_builder_add(keys, "stack");
    return g_strv_builder_end(keys);
}

Change changes_of_total(const View *views, const char *event)
{
    Change change = {.is_known = true};
    for (int side = 0; side < DIFF_SIDES; side++) {
        const int index = profile_find_event(views[side].profile, event);
        change.is_known &= index >= 0 && group_is_known(&views[side].totals, index);
        change.costs[side] = index >= 0 ? views[side].totals.of[index] : 0;
    }
    return change;
}

/* ---- Finding them ---- */

static void add_change(Changes *changes, const Change *change)
{
    if (measure(change) || !change->is_known)
        g_array_append_vals(changes->list, change, 1);
}

static bool compare_rows(Changes *changes, const uint32_t *events, GError **error)
{
    for (int side = 0; side < DIFF_SIDES; side++) {
        const View *view = &changes->views[side];
        const Grouping *rows = changes->groupings[side] =
            view_group(view, changes->query.by, error);
        if (!rows || (changes->query.is_inclusive && !view_require_inclusive(view, rows, error)))
            return false;
    }
    changes->pairs = diff_match_rows(changes->groupings[DIFF_OLD], changes->groupings[DIFF_NEW]);
    for (guint index = 0; index < changes->pairs->len; index++) {
        const DiffPair *pair = &g_array_index(changes->pairs, DiffPair, index);
        const GroupRow *const rows[DIFF_SIDES] = {pair->old, pair->new};
        Change change = {.is_known = true, .index = index};
        for (int side = 0; side < DIFF_SIDES; side++) {
            if (!rows[side])
                continue;
            const GroupCosts *costs =
                changes->query.is_inclusive ? &rows[side]->inclusive : &rows[side]->self;
            change.costs[side] = costs->of[events[side]];
            change.is_known &=
                group_is_known(costs, events[side]) && !(costs->partial & EVENT_BIT(events[side]));
            change.doubts |= costs->doubts;
        }
        add_change(changes, &change);
    }
    return true;
}

static void compare_stack(void *data, const MergedRow *row)
{
    Changes *changes = data;
    if (!row->depth)
        return;
    uint32_t parent = changes->stacks.count - 1;
    while (changes->stacks.at[parent].depth >= row->depth)
        parent = changes->stacks.at[parent].parent;
    const uint32_t id =
        table_append(&changes->stacks.any, &(ChangeStack){parent, row->frame, row->depth});
    const uint64_t *costs = changes->query.is_inclusive ? row->inclusive : row->own;
    add_change(changes, &(Change){{costs[DIFF_OLD], costs[DIFF_NEW]}, true, id, 0});
}

static bool compare_stacks(Changes *changes, const uint32_t *events, GError **error)
{
    for (int side = 0; side < DIFF_SIDES; side++)
        if (!view_require_stacks(&changes->views[side], "a comparison by stack", error) ||
            !view_require_known(&changes->views[side], events[side], error))
            return false;
    g_autoptr(MergedTree) tree =
        diff_match_stacks(changes->views[DIFF_OLD].profile, changes->views[DIFF_NEW].profile);
    TABLE_INIT(changes->stacks, 0);
    merged_tree_walk(tree, (MergedQuery){.event = changes->query.event}, compare_stack, changes);
    return true;
}

static int compare_changes(const void *left, const void *right)
{
    const Change *first = left;
    const Change *second = right;
    if (first->is_known != second->is_known)
        return first->is_known ? -1 : 1;
    if (measure(first) != measure(second))
        return measure(first) > measure(second) ? -1 : 1;
    return has_grown(second) - has_grown(first);
}

bool changes_find(Changes *changes, const View *views, ChangeQuery query, GError **error)
{
    *changes = (Changes){views, query, .list = g_array_new(FALSE, FALSE, sizeof(Change))};
    uint32_t events[DIFF_SIDES];
    for (int side = 0; side < DIFF_SIDES; side++)
        if (!view_find_event(&views[side], query.event, &events[side], error))
            return false;
    if (!(query.by == CHANGES_BY_STACK ? compare_stacks : compare_rows)(changes, events, error))
        return false;
    g_array_sort(changes->list, compare_changes);
    return true;
}

void changes_clear(Changes *changes)
{
    g_array_unref(changes->list);
    g_clear_pointer(&changes->pairs, g_array_unref);
    for (int side = 0; side < DIFF_SIDES; side++)
        g_clear_pointer(&changes->groupings[side], group_free);
    table_clear(&changes->stacks.any);
}

void changes_keep_growth(Changes *changes)
{
    Change *all = (Change *)changes->list->data;
    guint count = 0;
    for (guint index = 0; index < changes->list->len; index++)
        if (all[index].is_known && has_grown(&all[index]))
            all[count++] = all[index];
    g_array_set_size(changes->list, count);
}

/* ---- Showing them ---- */

/* The StackNameFrame of a stack, the outermost first. */
static GArray *list_frames(const Changes *changes, uint32_t id)
{
    guint depth = changes->stacks.at[id].depth;
    GArray *frames = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(StackNameFrame)), depth);
    for (; id; id = changes->stacks.at[id].parent) {
        int side;
        const uint32_t function = diff_find_function(changes->views[DIFF_NEW].profile,
                                                     changes->stacks.at[id].frame, &side);
        const View *view = &changes->views[side];
        g_array_index(frames, StackNameFrame, --depth) =
            (StackNameFrame){view->names[function],
                             view->profile->functions.at[function].flags & PROFILE_FUNCTION_USER};
    }
    return frames;
}

static char *name_stack(const Changes *changes, uint32_t id)
{
    g_autoptr(GArray) frames = list_frames(changes, id);
    return stack_names_join(frames);
}

/* The brief names of the first `count` changes, or NULL if they are not to have any. */
static char **abridge_stacks(const Changes *changes, guint count)
{
    if (changes->query.by != CHANGES_BY_STACK || changes->views[DIFF_NEW].has_full_names)
        return NULL;
    g_autoptr(GPtrArray) stacks = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint index = 0; index < count; index++)
        g_ptr_array_add(stacks,
                        list_frames(changes, g_array_index(changes->list, Change, index).index));
    return stack_names_abridge(stacks);
}

/* A row is named as it is now, unless it is gone. */
static const GroupRow *find_row(const Changes *changes, const Change *change, int *side)
{
    const DiffPair *pair = &g_array_index(changes->pairs, DiffPair, change->index);
    *side = pair->new ? DIFF_NEW : DIFF_OLD;
    return pair->new ? pair->new : pair->old;
}

static char *name_change(const Changes *changes, const Change *change)
{
    if (changes->query.by == CHANGES_BY_STACK)
        return name_stack(changes, change->index);
    int side;
    const GroupRow *row = find_row(changes, change, &side);
    return view_name_row(&changes->views[side], changes->groupings[side], row);
}

/* A site that no longer allocates has the types that it had. */
static char *name_types(const Changes *changes, const Change *change)
{
    const DiffPair *pair = &g_array_index(changes->pairs, DiffPair, change->index);
    const int side =
        pair->new && (pair->new->blocks->shares->len || !pair->old) ? DIFF_NEW : DIFF_OLD;
    return view_name_shares(&changes->views[side], changes->groupings[side],
                            side == DIFF_NEW ? pair->new : pair->old);
}

static const char *get_sign(const Change *change)
{
    return has_grown(change) ? "+" : measure(change) ? "-" : "";
}

char *changes_format_amount(const Change *change)
{
    g_autofree char *amount = terminal_format_count(measure(change));
    return g_strconcat(get_sign(change), amount, NULL);
}

char *changes_format_share(const Change *change)
{
    if (!measure(change))
        return g_strdup("");
    if (!change->costs[DIFF_OLD] || !change->costs[DIFF_NEW])
        return g_strdup(has_grown(change) ? "new" : "gone");
    const double percent = 100 * (double)measure(change) / (double)change->costs[DIFF_OLD];
    int decimals = percent < 1 ? 2 : 1;
    for (uint64_t scale = 100; percent * (double)scale < 1; scale *= 10)
        decimals++;
    return g_strdup_printf("%s%.*f%%", get_sign(change), decimals, percent);
}

void changes_put_figures(Grid *grid, const Change *change)
{
    const bool is_known = change->is_known;
    grid_put(grid, "old", GRID_FIGURE,
             is_known ? terminal_format_count(change->costs[DIFF_OLD]) : NULL);
    grid_put(grid, "new", GRID_FIGURE,
             is_known ? terminal_format_count(change->costs[DIFF_NEW]) : NULL);
    grid_put(grid, "change", GRID_FIGURE,
             is_known ? view_mark_inexact(changes_format_amount(change), change->doubts)
                      : g_strdup("unknown"));
    grid_put(grid, "%", GRID_FIGURE, is_known ? changes_format_share(change) : NULL);
    if (is_known && measure(change))
        grid_style_row(grid, has_grown(change) ? TERMINAL_RED : TERMINAL_GREEN);
}

Grid *changes_make_grid(const Changes *changes, uint32_t top)
{
    Grid *grid = grid_new();
    g_auto(GStrv) keys = changes_list_keys();
    const guint count = MIN(changes->list->len, top);
    g_auto(GStrv) stacks = abridge_stacks(changes, count);
    for (guint index = 0; index < count; index++) {
        const Change *change = &g_array_index(changes->list, Change, index);
        changes_put_figures(grid, change);
        grid_put(grid, keys[changes->query.by],
                 changes->query.by == CHANGES_BY_STACK ? GRID_PATH
                                                       : view_find_grid_kind(changes->query.by),
                 stacks ? g_strdup(stacks[index]) : name_change(changes, change));
        if (changes->query.by == GROUP_SITE)
            grid_put(grid, "type", GRID_TYPE, name_types(changes, change));
        grid_end_row(grid);
    }
    return grid;
}

void changes_describe_figures(json_object *record, const Change *change)
{
    const int64_t difference = (int64_t)(change->costs[DIFF_NEW] - change->costs[DIFF_OLD]);
    members_put_if_known(record, "old", change->costs[DIFF_OLD], change->is_known);
    members_put_if_known(record, "new", change->costs[DIFF_NEW], change->is_known);
    members_put(record, "change", change->is_known ? json_object_new_int64(difference) : NULL);
}

json_object *changes_describe(const Changes *changes, const Change *change)
{
    json_object *record = json_object_new_object();
    g_autofree char *name = name_change(changes, change);
    members_put_text(record, "name", name);
    changes_describe_figures(record, change);
    if (changes->query.is_inclusive)
        members_put_flag(record, "inexact", change->doubts);
    return record;
}
