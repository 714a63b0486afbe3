#include "config.h"

#include "profile/group.h"

#include <string.h>

#include "profile/data_use.h"
#include "profile/footprint.h"
#include "profile/processes.h"
#include "profile/stacks.h"

const char *const group_by_names[] = {
    [GROUP_FUNCTION] = "function", [GROUP_LINE] = "line",       [GROUP_FILE] = "file",
    [GROUP_OBJECT] = "object",     [GROUP_SITE] = "site",       [GROUP_TYPE] = "type",
    [GROUP_THREAD] = "thread",     [GROUP_PROCESS] = "process", [GROUP_HEAP] = "heap",
    [GROUP_FIELD] = "field",       [GROUP_ACCESS] = "access",   [GROUP_KINDS] = NULL,
};

/* A row while it is being summed. The fields before `figures` are its key. */
typedef struct {
    uint32_t id;
    uint32_t function;
    uint32_t location;
    uint8_t heaps; /* a bit for each kind of heap in its own costs */
    GroupRow figures;
} Draft;

typedef struct {
    const Profile *profile;
    GroupBy by;
    uint8_t heaps; /* a bit for each kind that a grouping of blocks takes in */
    TABLE(Draft) drafts;
    uint32_t *row_of_function;       /* remembers find_function_row */
    const uint32_t *latest_programs; /* by process */
} Builder;

static bool is_of_code(GroupBy by)
{
    return by <= GROUP_OBJECT;
}

/* ---- Finding rows ---- */

static uint32_t find_row(Builder *builder, uint32_t id, uint32_t function, uint32_t location)
{
    const uint32_t known = builder->drafts.count;
    const Draft key = {.id = id, .function = function, .location = location};
    const uint32_t row = table_intern(&builder->drafts.any, &key);
    if (row == known) {
        const uint32_t event_count = builder->profile->event_count;
        uint64_t *costs = g_new0(uint64_t, 2 * event_count);
        builder->drafts.at[row].figures = (GroupRow){
            .id = id,
            .function = function,
            .location = location,
            .self.of = costs,
            .inclusive.of = costs + event_count,
        };
    }
    return row;
}

/* The row of a function as a whole. By line, that of its instructions whose line is unknown. */
static uint32_t find_function_row(Builder *builder, uint32_t id)
{
    uint32_t *row = &builder->row_of_function[id];
    if (*row || !id)
        return *row;
    const ProfileFunction *function = &builder->profile->functions.at[id];
    if (builder->by == GROUP_FILE || builder->by == GROUP_OBJECT)
        *row =
            find_row(builder, builder->by == GROUP_FILE ? function->file : function->object, 0, 0);
    else
        *row = find_row(builder, 0, id, 0);
    return *row;
}

static uint32_t find_line_row(Builder *builder, uint32_t function, uint32_t location)
{
    const ProfileLocation *place = &builder->profile->locations.at[location];
    if (builder->by == GROUP_FILE && place->file)
        return find_row(builder, place->file, 0, 0);
    if (builder->by != GROUP_LINE || !place->line || !function)
        return find_function_row(builder, function);
    /* The instances of a template share their lines. */
    const uint32_t row = find_row(builder, 0, 0, location);
    if (!builder->drafts.at[row].figures.function)
        builder->drafts.at[row].figures.function = function;
    return row;
}

/* The row that a call puts on the stack: by line the caller's, and otherwise the callee's. */
static uint32_t find_call_row(Builder *builder, uint32_t caller, uint32_t location, uint32_t callee)
{
    if (builder->by == GROUP_LINE)
        return find_line_row(builder, caller, location);
    return find_function_row(builder, callee);
}

static uint32_t find_thread_row(Builder *builder, uint32_t thread)
{
    const uint32_t process = builder->latest_programs[builder->profile->threads.at[thread].process];
    return find_row(builder, builder->by == GROUP_THREAD ? thread : process, 0, 0);
}

/* ---- Summing ---- */

static GroupRow *get_figures(Builder *builder, uint32_t row)
{
    return &builder->drafts.at[row].figures;
}

static void add_costs(uint64_t *sums, const uint64_t *costs, uint32_t count)
{
    for (uint32_t event = 0; event < count; event++)
        sums[event] += costs[event];
}

static void add_heap_costs(Builder *builder, uint32_t row, uint32_t heap_row)
{
    const Profile *profile = builder->profile;
    columns_sum_row(&profile->heap_costs, heap_row, get_figures(builder, row)->self.of);
    builder->drafts.at[row].heaps |= 1 << profile->heap.at[heap_row].heap;
}

static void count_calls(Builder *builder)
{
    const Profile *profile = builder->profile;
    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        const ProfileContext *context = &profile->contexts.at[id];
        GroupRow *row = get_figures(builder, find_function_row(builder, context->function));
        row->calls += context->calls;
        row->is_called |= context->kind == PROFILE_CALL;
        row->is_inlined |= context->kind == PROFILE_INLINED;
    }
    for (uint32_t id = 1; id < profile->recursions.count; id++) {
        const ProfileRecursion *recursion = &profile->recursions.at[id];
        const uint32_t callee = profile->contexts.at[recursion->callee].function;
        get_figures(builder, find_function_row(builder, callee))->calls += recursion->calls;
    }
    for (uint32_t id = 1; id < profile->scopes.count; id++) {
        const ProfileScope *scope = &profile->scopes.at[id];
        if (scope->parent)
            get_figures(builder, find_function_row(builder, scope->function))->is_inlined = true;
    }
}

static void sum_inclusive(Builder *builder, const uint32_t *of_line, const uint32_t *of_heap_row)
{
    const Profile *profile = builder->profile;
    g_autofree uint32_t *of_context = g_new0(uint32_t, profile->contexts.count);
    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        const ProfileContext *context = &profile->contexts.at[id];
        if (context->kind != PROFILE_ROOT)
            of_context[id] = find_call_row(builder, profile->contexts.at[context->parent].function,
                                           context->location, context->function);
    }
    g_autofree uint32_t *of_scope = g_new0(uint32_t, profile->scopes.count);
    for (uint32_t id = 1; id < profile->scopes.count; id++) {
        const ProfileScope *scope = &profile->scopes.at[id];
        of_scope[id] = find_call_row(builder, profile->scopes.at[scope->parent].function,
                                     scope->location, scope->function);
    }
    g_autofree uint32_t *of_recursion = g_new0(uint32_t, profile->recursions.count);
    for (uint32_t id = 1; id < profile->recursions.count; id++) {
        const ProfileRecursion *call = &profile->recursions.at[id];
        of_recursion[id] =
            find_call_row(builder, profile->contexts.at[call->caller].function, call->location,
                          profile->contexts.at[call->callee].function);
    }

    const InclusiveRows rows = {builder->drafts.count, of_context, of_scope,
                                of_recursion,          of_line,    of_heap_row};
    g_auto(InclusiveCosts) inclusive = inclusive_sum(profile, &rows);
    for (uint32_t id = 1; id < builder->drafts.count; id++) {
        GroupRow *row = get_figures(builder, id);
        /* Even under recursion, where a row's remainder stays with its host, it has its own. */
        const uint64_t *costs = inclusive.costs + (size_t)id * profile->event_count;
        for (uint32_t event = 0; event < profile->event_count; event++)
            row->inclusive.of[event] = MAX(costs[event], row->self.of[event]);
        row->inclusive.unknown = stacks_find_unknown_events(profile, inclusive.heaps[id]);
        row->inclusive.doubts = inclusive.doubts[id];
    }
}

static void sum_code(Builder *builder)
{
    const Profile *profile = builder->profile;
    g_autofree uint32_t *of_line = g_new0(uint32_t, profile->lines.count);
    for (uint32_t id = 1; id < profile->lines.count; id++) {
        const ProfileLine *line = &profile->lines.at[id];
        of_line[id] =
            find_line_row(builder, profile->scopes.at[line->scope].function, line->location);
        columns_sum_row(&profile->line_costs, id, get_figures(builder, of_line[id])->self.of);
    }
    g_autofree uint32_t *of_heap_row = g_new0(uint32_t, profile->heap.count);
    for (uint32_t id = 1; id < profile->heap.count; id++) {
        const ProfileHeapRow *heap_row = &profile->heap.at[id];
        const uint32_t function = profile->contexts.at[heap_row->context].function;
        of_heap_row[id] = find_line_row(builder, function, heap_row->location);
        add_heap_costs(builder, of_heap_row[id], id);
    }
    if (builder->by == GROUP_FUNCTION)
        count_calls(builder);
    sum_inclusive(builder, of_line, of_heap_row);
}

static void sum_threads(Builder *builder)
{
    const Profile *profile = builder->profile;
    g_autofree uint32_t *threads = profile_context_threads(profile);
    g_auto(Columns) costs = {0};
    for (uint32_t id = 1; id < profile->contexts.count; id++)
        columns_add_row(&costs, threads[id], &profile->context_costs, id);
    for (uint32_t thread = 0; thread < profile->threads.count; thread++)
        columns_sum_row(&costs, thread,
                        get_figures(builder, find_thread_row(builder, thread))->self.of);
    for (uint32_t id = 1; id < profile->heap.count; id++)
        add_heap_costs(builder, find_thread_row(builder, threads[profile->heap.at[id].context]),
                       id);
}

static void add_share(GArray *shares, uint32_t id, const Columns *costs, uint32_t heap_row)
{
    guint index = 0;
    while (index < shares->len && g_array_index(shares, GroupShare, index).id != id)
        index++;
    if (index == shares->len)
        g_array_append_vals(shares, &(GroupShare){.id = id}, 1);
    GroupShare *share = &g_array_index(shares, GroupShare, index);
    /* Blocks from before the counting began are live, though not allocated. */
    share->blocks += MAX(columns_get(costs, PROFILE_TOT_BK, heap_row),
                         columns_get(costs, PROFILE_CUR_BK, heap_row));
    share->bytes += MAX(columns_get(costs, PROFILE_TOT_B, heap_row),
                        columns_get(costs, PROFILE_CUR_B, heap_row));
}

static GroupBlocks *get_blocks(GroupRow *row)
{
    if (!row->blocks) {
        row->blocks = g_new0(GroupBlocks, 1);
        row->blocks->shares = g_array_new(FALSE, FALSE, sizeof(GroupShare));
    }
    return row->blocks;
}

static void describe_blocks(GroupRow *row, const Profile *profile, uint32_t id, uint32_t share)
{
    const ProfileHeapRow *heap_row = &profile->heap.at[id];
    const Columns *costs = &profile->heap_costs;
    GroupBlocks *blocks = get_blocks(row);
    const uint64_t allocated = columns_get(costs, PROFILE_TOT_BK, id);
    /* Growth in place has bytes and no blocks. */
    const uint64_t bytes = columns_get(costs, PROFILE_TOT_B, id);
    if (allocated || bytes || columns_get(costs, PROFILE_CUR_BK, id))
        add_share(blocks->shares, share, costs, id);
    blocks->lifetimes += heap_row->lifetimes;
    blocks->untouched_blocks += heap_row->untouched_blocks;
    blocks->untouched_bytes += heap_row->untouched_bytes;
    if (heap_row->is_resize && (allocated || bytes)) {
        blocks->largest_resized = MAX(blocks->largest_resized, heap_row->largest);
        blocks->resized_blocks += allocated;
        blocks->resized_bytes += bytes;
    }
    if (!allocated)
        return;
    const bool is_first = row->self.of[PROFILE_TOT_BK] == allocated;
    blocks->smallest = is_first ? heap_row->smallest : MIN(blocks->smallest, heap_row->smallest);
    blocks->largest = MAX(blocks->largest, heap_row->largest);
    if (heap_row->size_class < PROFILE_SIZE_CLASSES)
        blocks->of_size_class[heap_row->size_class] += allocated;
}

static void sum_accesses(Builder *builder, const uint32_t *user_calls)
{
    const Profile *profile = builder->profile;
    for (uint32_t id = 1; id < profile->accesses.count; id++) {
        const ProfileAccess *access = &profile->accesses.at[id];
        const bool has_site = builder->by == GROUP_SITE && data_use_is_of_blocks(access);
        const StackPlace site =
            has_site ? data_use_find_origin(profile, user_calls, access) : (StackPlace){0};
        const uint32_t type = has_site ? 0 : profile->fields.at[access->field].type;
        GroupRow *row = get_figures(builder, find_row(builder, type, site.function, site.location));
        columns_sum_row(&profile->access_costs, id, row->self.of);
        get_blocks(row);
    }
}

static void sum_fields(Builder *builder)
{
    const Profile *profile = builder->profile;
    g_autofree uint32_t *user_calls = stacks_find_user_calls(profile);
    for (uint32_t id = 1; id < profile->accesses.count; id++) {
        const ProfileAccess *access = &profile->accesses.at[id];
        const StackPlace site =
            builder->by == GROUP_ACCESS
                ? stacks_find_site(profile, user_calls, access->context, access->location)
                : (StackPlace){0};
        const uint32_t row = find_row(builder, access->field, site.function, site.location);
        columns_sum_row(&profile->access_costs, id, get_figures(builder, row)->self.of);
    }
}

static void mark_shared_calls(Builder *builder)
{
    g_autofree bool *shares_calls = stacks_find_types_sharing_calls(builder->profile);
    for (uint32_t row = 1; row < builder->drafts.count; row++)
        if (shares_calls[builder->drafts.at[row].id])
            get_figures(builder, row)->self.partial = EVENT_BIT(PROFILE_ALLOC_IR);
}

static void sum_blocks(Builder *builder)
{
    const Profile *profile = builder->profile;
    const GroupBy by = builder->by;
    g_autofree uint32_t *user_calls = by == GROUP_SITE ? stacks_find_user_calls(profile) : NULL;
    for (uint32_t id = 1; id < profile->heap.count; id++) {
        const ProfileHeapRow *heap_row = &profile->heap.at[id];
        if (!(builder->heaps >> heap_row->heap & 1))
            continue;
        uint32_t row;
        if (by == GROUP_SITE) {
            const StackPlace site =
                stacks_find_site(profile, user_calls, heap_row->context, heap_row->location);
            row = find_row(builder, 0, site.function, site.location);
        } else {
            row = find_row(builder, by == GROUP_TYPE ? heap_row->type : heap_row->heap, 0, 0);
        }
        add_heap_costs(builder, row, id);
        if (by != GROUP_HEAP)
            describe_blocks(get_figures(builder, row), profile, id,
                            by == GROUP_SITE ? heap_row->type : heap_row->evidence);
    }
    if (by != GROUP_HEAP)
        sum_accesses(builder, user_calls);
    if (by == GROUP_TYPE)
        mark_shared_calls(builder);
}

static void sum_flat(Builder *builder)
{
    const ProfileFlat *flat = builder->profile->flat;
    const uint32_t event_count = builder->profile->event_count;
    for (uint32_t id = 1; id < flat->lines.count; id++) {
        const ProfileFlatLine *line = profile_flat_line(flat, id);
        const uint32_t row = find_line_row(builder, line->function, line->location);
        add_costs(get_figures(builder, row)->self.of, line->costs, event_count);
    }
    for (uint32_t id = 1; builder->by == GROUP_FUNCTION && id < flat->totals.count; id++) {
        const ProfileFlatTotal *total = profile_flat_total(flat, id);
        GroupRow *row = get_figures(builder, find_function_row(builder, total->function));
        add_costs(row->inclusive.of, total->costs, event_count);
        row->inclusive.unknown = stacks_find_unknown_events(builder->profile, 0);
        row->calls = total->calls;
        const uint32_t flags = builder->profile->functions.at[total->function].flags;
        row->is_called = !flat->calls_unknown && !(flags & PROFILE_FUNCTION_NEVER_CALLED);
        row->is_inlined = flags & PROFILE_FUNCTION_INLINED;
        row->inclusive.doubts = (flags & PROFILE_FUNCTION_FOLDED ? INCLUSIVE_FOLDED : 0) |
                                (flags & PROFILE_FUNCTION_UNSPLIT ? INCLUSIVE_UNSPLIT : 0);
    }
}

/* ---- The finished grouping ---- */

static void clear_row(GroupRow *row)
{
    g_free(row->self.of);
    if (row->blocks)
        g_array_unref(row->blocks->shares);
    g_free(row->blocks);
}

static int compare_shares(const void *left, const void *right)
{
    const GroupShare *first = left;
    const GroupShare *second = right;
    return (first->bytes < second->bytes) - (first->bytes > second->bytes);
}

static bool is_empty(const Draft *draft, uint32_t event_count)
{
    for (uint32_t event = 0; event < event_count; event++)
        if (draft->figures.self.of[event] || draft->figures.inclusive.of[event])
            return false;
    return !draft->figures.calls && !draft->heaps;
}

EventSet group_list_events(const Profile *profile, GroupBy by)
{
    if (group_is_of_fields(by))
        return data_use_events(profile);
    if (!group_is_of_blocks(by))
        return profile_heap_events(profile) | profile_code_events(profile);
    return profile_heap_events(profile) | (by == GROUP_HEAP ? 0 : data_use_events(profile));
}

static Grouping *finish(Builder *builder)
{
    const Profile *profile = builder->profile;
    Grouping *grouping = g_new(Grouping, 1);
    *grouping = (Grouping){
        .profile = profile,
        .by = builder->by,
        .rows = g_new(GroupRow, builder->drafts.count),
        .totals = group_sum_totals(profile),
        .events = group_list_events(profile, builder->by),
        .has_inclusive = profile->flat ? builder->by == GROUP_FUNCTION : is_of_code(builder->by),
    };
    for (uint32_t id = 1; id < builder->drafts.count; id++) {
        Draft *draft = &builder->drafts.at[id];
        draft->figures.self.unknown = stacks_find_unknown_events(profile, draft->heaps);
        if (draft->figures.blocks)
            draft->figures.self.unknown |= data_use_unknown_events(profile);
        if (draft->figures.blocks)
            g_array_sort(draft->figures.blocks->shares, compare_shares);
        if (is_empty(draft, profile->event_count))
            clear_row(&draft->figures);
        else
            grouping->rows[grouping->count++] = draft->figures;
    }
    return grouping;
}

GroupCosts group_sum_totals(const Profile *profile)
{
    const ProfileCosts totals = profile_sum_costs(profile);
    return (GroupCosts){
        .of = g_memdup2(totals.of, sizeof totals.of),
        .unknown = stacks_find_unknown_events(profile, PROFILE_ALL_HEAPS),
    };
}

static Grouping *build(const Profile *profile, GroupBy by, uint8_t heaps)
{
    g_autofree uint32_t *row_of_function = g_new0(uint32_t, profile->functions.count);
    g_autofree uint32_t *latest_programs = processes_find_latest(profile);
    Builder builder = {.profile = profile,
                       .by = by,
                       .heaps = heaps,
                       .row_of_function = row_of_function,
                       .latest_programs = latest_programs};
    TABLE_INIT(builder.drafts, offsetof(Draft, heaps));
    /* Row 0 takes the roots, which have no function. */
    uint64_t of_no_row[PROFILE_EVENT_LIMIT] = {0};
    builder.drafts.at[0].figures.self.of = builder.drafts.at[0].figures.inclusive.of = of_no_row;
    if (profile->flat)
        sum_flat(&builder);
    else if (is_of_code(by))
        sum_code(&builder);
    else if (group_is_of_blocks(by))
        sum_blocks(&builder);
    else if (group_is_of_fields(by))
        sum_fields(&builder);
    else
        sum_threads(&builder);
    Grouping *grouping = finish(&builder);
    table_clear(&builder.drafts.any);
    return grouping;
}

Grouping *group_profile(const Profile *profile, GroupBy by, GError **error)
{
    g_autofree char *need = g_strconcat("a table by ", group_by_names[by], NULL);
    if (!is_of_code(by) && !stacks_require(profile, need, error))
        return NULL;
    return build(profile, by, PROFILE_ALL_HEAPS);
}

Grouping *group_sites_of_heap(const Profile *profile, ProfileHeapKind heap)
{
    return build(profile, GROUP_SITE, 1 << heap);
}

void group_keep_block_heaps(Grouping *grouping)
{
    const EventSet of_blocks = grouping->events & ~footprint_list_events(grouping->profile);
    uint32_t count = 0;
    for (GroupRow *row = grouping->rows; row < grouping->rows + grouping->count; row++) {
        bool has_blocks = false;
        EVENT_FOR_EACH (event, of_blocks)
            has_blocks |= row->self.of[event] != 0;
        if (has_blocks)
            grouping->rows[count++] = *row;
        else
            clear_row(row);
    }
    grouping->count = count;
}

void group_free(Grouping *grouping)
{
    for (uint32_t index = 0; index < grouping->count; index++)
        clear_row(&grouping->rows[index]);
    g_free(grouping->rows);
    g_free(grouping->totals.of);
    g_free(grouping);
}

typedef struct {
    uint32_t event;
    bool inclusive;
} Order;

static int compare_rows(const void *left, const void *right, void *data)
{
    const Order *order = data;
    const GroupRow *first = left;
    const GroupRow *second = right;
    const uint64_t own[] = {first->self.of[order->event], second->self.of[order->event]};
    const uint64_t all[] = {first->inclusive.of[order->event], second->inclusive.of[order->event]};
    const int by_own = (own[0] < own[1]) - (own[0] > own[1]);
    const int by_all = (all[0] < all[1]) - (all[0] > all[1]);
    return order->inclusive ? 2 * by_all + by_own : 2 * by_own + by_all;
}

void group_sort(Grouping *grouping, uint32_t event, bool inclusive)
{
    g_qsort_with_data(grouping->rows, grouping->count, sizeof *grouping->rows, compare_rows,
                      &(Order){event, inclusive});
}
