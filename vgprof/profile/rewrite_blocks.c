#include "config.h"

#include <inttypes.h>

#include "profile/data_use.h"
#include "profile/group.h"
#include "profile/holders.h"
#include "profile/rewrite.h"
#include "profile/stacks.h"

static bool keeps_row(const Rewrite *rewrite, const ProfileHeapRow *row)
{
    const Filter *filter = rewrite->filter;
    return rewrite->fates[row->context] & FATE_KEPT && !(filter->dropped_heaps >> row->heap & 1) &&
           filter_admits(filter, PATTERN_TYPE, row->type);
}

/* Some of the untyped instructions that a filter drops may have been spent on the types it keeps.
 */
static void doubt_shared_calls(Rewrite *rewrite)
{
    const Profile *old = rewrite->old;
    if (filter_admits(rewrite->filter, PATTERN_TYPE, 0))
        return;
    g_autofree uint32_t *shared = stacks_find_shared_calls(old);
    g_autofree bool *is_counted = g_new0(bool, old->heap.count);
    uint64_t instructions = 0;
    for (uint32_t id = 1; id < old->heap.count; id++)
        if (shared[id] && !is_counted[shared[id]] && keeps_row(rewrite, &old->heap.at[id])) {
            is_counted[shared[id]] = true;
            instructions += columns_get(&old->heap_costs, PROFILE_ALLOC_IR, shared[id]);
        }
    rewrite->doubts.of[PROFILE_ALLOC_IR] += instructions;
    if (instructions)
        profile_add_note(rewrite->new,
                         "allocIr lacks up to %" PRIu64
                         " instructions of calls that also handled other types.",
                         instructions);
}

static void copy_heap(Rewrite *rewrite)
{
    const Filter *filter = rewrite->filter;
    Profile *new = rewrite->new;
    const Columns *costs = &rewrite->old->heap_costs;
    for (uint32_t id = 1; id < rewrite->old->heap.count; id++) {
        ProfileHeapRow row = rewrite->old->heap.at[id];
        if (!keeps_row(rewrite, &row))
            continue;
        if (filter->has_sizes) {
            if (row.size_class == PROFILE_NO_SIZE) {
                if (columns_get(costs, PROFILE_ALLOC_IR, id))
                    new->events[PROFILE_ALLOC_IR].unknown_heaps |= 1 << row.heap;
                continue;
            }
            /* A row that has only allocIr knows no more than its class. */
            const uint64_t smallest = MAX(row.smallest, group_find_size_start(row.size_class));
            const uint64_t largest = row.largest      ? row.largest
                                     : row.size_class ? group_find_size_limit(row.size_class)
                                                      : 0;
            if (largest < filter->least_size || smallest > filter->greatest_size)
                continue;
            if (smallest < filter->least_size || largest > filter->greatest_size)
                columns_sum_row(costs, id, rewrite->doubts.of);
        }
        row.location = rewrite_move_location(rewrite, row.context, row.location);
        row.context = rewrite_find_bearer(rewrite, row.context).id;
        columns_add_row(&new->heap_costs, profile_add_heap_row(new, &row), costs, id);
    }
    const uint64_t doubtful_blocks = rewrite->doubts.of[PROFILE_TOT_BK];
    if (doubtful_blocks)
        profile_add_note(new,
                         "Sizes between two powers of two are counted together, so some of %" PRIu64
                         " blocks are outside the sizes asked for.",
                         doubtful_blocks);
    EVENT_FOR_EACH (event, profile_heap_events(new))
        new->events[event].unknown_heaps &= ~filter->dropped_heaps;
}

static bool keeps_blocks(const Rewrite *rewrite, const ProfileHolder *holder)
{
    const Filter *filter = rewrite->filter;
    return holder->context && rewrite->fates[holder->context] & FATE_KEPT &&
           !(filter->dropped_heaps >> holder->heap & 1) &&
           filter_admits(filter, PATTERN_TYPE, holder->type) &&
           (!filter->has_sizes ||
            (holder->largest >= filter->least_size && holder->smallest <= filter->greatest_size));
}

/* Blocks that are not kept lose their bytes, but still hold those below them. */
static void copy_holders(Rewrite *rewrite)
{
    const Profile *old = rewrite->old;
    Profile *new = rewrite->new;
    g_autofree uint32_t *trees = g_new0(uint32_t, old->holder_trees.count);
    for (uint32_t id = 1; id < old->holder_trees.count; id++)
        if (filter_admits(rewrite->filter, PATTERN_PROCESS, old->holder_trees.at[id].process))
            trees[id] = table_append(&new->holder_trees.any, &old->holder_trees.at[id]);
    g_autofree uint32_t *user_calls = old->holders.count > 1 ? stacks_find_user_calls(old) : NULL;
    g_autofree uint32_t *ids = g_new0(uint32_t, old->holders.count);
    for (uint32_t id = 1; id < old->holders.count; id++) {
        ProfileHolder holder = old->holders.at[id];
        if (keeps_blocks(rewrite, &holder)) {
            holder.location = rewrite_move_location(rewrite, holder.context, holder.location);
            holder.context = rewrite_find_bearer(rewrite, holder.context).id;
        } else if (holder.context) {
            const StackPlace site =
                stacks_find_site(old, user_calls, holder.context, holder.location);
            holder.function = site.function;
            holder.location = site.location;
            holder.context = holder.bytes = holder.blocks = 0;
        }
        holder.parent = ids[holder.parent];
        holder.tree = trees[holder.tree];
        ids[id] = holder.tree ? holders_add(new, holder) : 0;
    }
}

static bool keeps_data(const Rewrite *rewrite, const ProfileAccess *access)
{
    const Filter *filter = rewrite->filter;
    if (!filter_admits(filter, PATTERN_TYPE, rewrite->old->fields.at[access->field].type))
        return false;
    if (!data_use_is_of_blocks(access))
        return !filter->dropped_heaps && !filter->has_sizes;
    const int size_class = (int)access->size_class;
    return !(filter->dropped_heaps >> access->heap & 1) &&
           (!filter->has_sizes || (group_find_size_limit(size_class) >= filter->least_size &&
                                   group_find_size_start(size_class) <= filter->greatest_size));
}

/* An access goes with the stack that made it, wherever its block was allocated. */
static void copy_accesses(Rewrite *rewrite)
{
    const Profile *old = rewrite->old;
    g_autofree uint32_t *user_calls = old->accesses.count > 1 ? stacks_find_user_calls(old) : NULL;
    for (uint32_t id = 1; id < old->accesses.count; id++) {
        ProfileAccess access = old->accesses.at[id];
        if (!(rewrite->fates[access.context] & FATE_KEPT) || !keeps_data(rewrite, &access))
            continue;
        if (access.origin_context && rewrite->fates[access.origin_context] & FATE_KEPT) {
            access.origin_location =
                rewrite_move_location(rewrite, access.origin_context, access.origin_location);
            access.origin_context = rewrite_find_bearer(rewrite, access.origin_context).id;
        } else {
            const StackPlace site = data_use_find_origin(old, user_calls, &access);
            access.origin_context = 0;
            access.origin_function = site.function;
            access.origin_location = site.location;
        }
        access.location = rewrite_move_location(rewrite, access.context, access.location);
        access.context = rewrite_find_bearer(rewrite, access.context).id;
        columns_add_row(&rewrite->new->access_costs, data_use_add(rewrite->new, &access),
                        &old->access_costs, id);
    }
}

static void trim_timeline(Rewrite *rewrite)
{
    Profile *new = rewrite->new;
    uint32_t count = 1;
    for (uint32_t id = 1; id < new->timeline.count; id++)
        if (filter_admits(rewrite->filter, PATTERN_PROCESS, new->timeline.at[id].process))
            new->timeline.at[count++] = new->timeline.at[id];
    new->timeline.count = count;
    count = 1;
    for (const ProfileSlice *slice = new->slices.at + 1; slice < new->slices.at + new->slices.count;
         slice++)
        if (filter_admits(rewrite->filter, PATTERN_PROCESS, slice->process) &&
            !(slice->function &&
              filter_hides_frame(rewrite->old, rewrite->filter, slice->function, false)))
            new->slices.at[count++] = *slice;
    new->slices.count = count;
}

void rewrite_blocks(Rewrite *rewrite)
{
    copy_heap(rewrite);
    doubt_shared_calls(rewrite);
    copy_holders(rewrite);
    copy_accesses(rewrite);
    trim_timeline(rewrite);
}
