#include "profile/holders.h"

uint32_t holders_add(Profile *profile, ProfileHolder holder)
{
    holder.name = profile_intern_text(profile, holder.name);
    const uint32_t id = table_intern(&profile->holders.any, &holder);
    ProfileHolder *row = &profile->holders.at[id];
    if (holder.blocks)
        row->smallest = row->blocks ? MIN(row->smallest, holder.smallest) : holder.smallest;
    row->largest = MAX(row->largest, holder.largest);
    row->bytes += holder.bytes;
    row->blocks += holder.blocks;
    return id;
}

void holders_drop_superseded(Profile *profile)
{
    table_drop_index(&profile->holder_trees.any);
    table_drop_index(&profile->holders.any);
    g_autofree uint32_t *trees = g_new0(uint32_t, profile->holder_trees.count);
    uint32_t kept = 1;
    for (uint32_t id = 1; id < profile->holder_trees.count; id++) {
        const ProfileHolderTree tree = profile->holder_trees.at[id];
        const ProfileProcess *process = &profile->processes.at[tree.process];
        if (tree.part == (tree.moment == HOLDERS_NEAR_PEAK ? process->peak_part : process->part))
            profile->holder_trees.at[trees[id] = kept++] = tree;
    }
    profile->holder_trees.count = kept;

    g_autofree uint32_t *holders = g_new0(uint32_t, profile->holders.count);
    kept = 1;
    for (uint32_t id = 1; id < profile->holders.count; id++) {
        ProfileHolder holder = profile->holders.at[id];
        holder.parent = holders[holder.parent];
        holder.tree = trees[holder.tree];
        if (holder.tree)
            profile->holders.at[holders[id] = kept++] = holder;
    }
    profile->holders.count = kept;
}

static bool is_sound(const Profile *profile, uint32_t id)
{
    const ProfileHolder *holder = &profile->holders.at[id];
    if (holder->heap >= PROFILE_HEAP_COUNT)
        return false;
    if (holder->root != ROOT_NONE)
        return holder->root < ROOT_KINDS && !holder->parent && !holder->context && !holder->bytes &&
               !holder->blocks;
    return holder->parent && holder->parent < id &&
           profile->holders.at[holder->parent].tree == holder->tree &&
           (holder->context ? profile->contexts.at[holder->context].kind != PROFILE_ROOT
                            : holder->function != 0);
}

bool holders_are_sound(const Profile *profile)
{
    for (uint32_t id = 1; id < profile->holder_trees.count; id++)
        if (profile->flat || profile->holder_trees.at[id].moment >= HOLDERS_MOMENTS ||
            profile->holder_trees.at[id].kind >= HOLDERS_TREE_KINDS)
            return false;
    g_autofree uint8_t *depths = g_new0(uint8_t, profile->holders.count);
    uint64_t sum = 0;
    for (uint32_t id = 1; id < profile->holders.count; id++) {
        const ProfileHolder *holder = &profile->holders.at[id];
        depths[id] = holder->parent ? depths[holder->parent] + 1 : 0;
        if (!is_sound(profile, id) || depths[id] > HOLDERS_DEPTH_LIMIT ||
            !g_uint64_checked_add(&sum, sum, holder->bytes) ||
            !g_uint64_checked_add(&sum, sum, holder->blocks))
            return false;
    }
    return true;
}
