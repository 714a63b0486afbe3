#include "profile/layers.h"

#include <stdlib.h>
#include <string.h>

#define COMPARE(one, other) (((one) > (other)) - ((one) < (other)))

static int compare_slices(const void *left, const void *right)
{
    const ProfileSlice *one = left;
    const ProfileSlice *other = right;
    if (one->process != other->process)
        return COMPARE(one->process, other->process);
    if (one->time != other->time)
        return COMPARE(one->time, other->time);
    if (one->kind != other->kind)
        return COMPARE(one->kind, other->kind);
    return memcmp(&one->function, &other->function,
                  offsetof(ProfileSlice, type) + sizeof one->type -
                      offsetof(ProfileSlice, function));
}

void layers_order_slices(Profile *profile)
{
    ProfileSlice *slices = profile->slices.at;
    qsort(slices + 1, profile->slices.count - 1, sizeof *slices, compare_slices);
    uint32_t count = 1;
    for (uint32_t id = 1; id < profile->slices.count; id++)
        if (compare_slices(&slices[count - 1], &slices[id]) != 0)
            slices[count++] = slices[id];
    profile->slices.count = count;
}

/* The first slice whose process is not before that one. */
static const ProfileSlice *find_process(const Profile *profile, uint32_t process)
{
    uint32_t low = 1;
    for (uint32_t high = profile->slices.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (profile->slices.at[middle].process < process)
            low = middle + 1;
        else
            high = middle;
    }
    return &profile->slices.at[low];
}

static Layer make_key(const ProfileSlice *slice)
{
    return (Layer){.site = {slice->function, slice->location}, .type = slice->type};
}

static int compare_highest_first(const void *left, const void *right)
{
    const Layer *one = left;
    const Layer *other = right;
    return one->most != other->most ? COMPARE(other->most, one->most)
                                    : memcmp(one, other, sizeof one->site + sizeof one->type);
}

Layers *layers_new(const Profile *profile, uint32_t process, ProfileSliceKind kind, uint32_t limit)
{
    const ProfileSliceKind opener =
        kind == PROFILE_SLICE_DUMPED_SITE ? PROFILE_SLICE_DUMP : PROFILE_SLICE_TOTAL;
    const ProfileSlice *const first = find_process(profile, process);
    const ProfileSlice *const end = find_process(profile, process + 1);
    TABLE(Layer) found;
    TABLE_INIT(found, sizeof(StackPlace) + sizeof(uint32_t));
    uint32_t time_count = 0;
    for (const ProfileSlice *slice = first; slice < end; slice++) {
        time_count += slice->kind == opener;
        if (slice->kind == kind) {
            const Layer key = make_key(slice);
            Layer *layer = table_row(&found.any, table_intern(&found.any, &key));
            layer->most = MAX(layer->most, slice->bytes);
        }
    }
    table_drop_index(&found.any);
    qsort(found.at + 1, found.count - 1, sizeof(Layer), compare_highest_first);
    found.count = MIN(found.count - 1, limit) + 1;

    Layers *layers = g_new(Layers, 1);
    *layers = (Layers){0, g_new(uint64_t, time_count), g_new(uint64_t, time_count), found.count - 1,
                       g_memdup2(found.at + 1, (found.count - 1) * sizeof(Layer))};
    for (uint32_t index = 0; index < layers->count; index++)
        layers->layers[index].bytes = g_new0(uint64_t, time_count);
    for (const ProfileSlice *slice = first; slice < end; slice++) {
        if (slice->kind == opener) {
            layers->times[layers->time_count] = slice->time;
            layers->totals[layers->time_count++] = slice->bytes;
        }
        const Layer key = make_key(slice);
        const uint32_t id = slice->kind == kind ? table_find(&found.any, &key) : 0;
        if (id && layers->time_count)
            layers->layers[id - 1].bytes[layers->time_count - 1] = slice->bytes;
    }
    table_clear(&found.any);
    return layers;
}

void layers_free(Layers *layers)
{
    for (uint32_t index = 0; index < layers->count; index++)
        g_free(layers->layers[index].bytes);
    g_free(layers->layers);
    g_free(layers->totals);
    g_free(layers->times);
    g_free(layers);
}

uint64_t layers_count_others(const Layers *layers, uint32_t time)
{
    uint64_t others = layers->totals[time];
    for (uint32_t index = 0; index < layers->count; index++)
        others -= MIN(others, layers->layers[index].bytes[time]);
    return others;
}
