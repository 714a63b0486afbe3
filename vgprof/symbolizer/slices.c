#include "symbolizer/slices.h"

#include "profile/addresses.h"
#include "profile/layers.h"
#include "record/instants.h"

enum { LARGEST_COUNT = 16 };

/* After the instants come the end of the period, which is the last of them, and the peak. */
enum { AT_END = INSTANT_LIMIT, AT_PEAK, MOMENTS };

typedef struct {
    uint32_t context;
    uint32_t location;
    uint32_t type;
    uint32_t moment;
    uint64_t bytes; /* it wraps around, so it may be negative */
} Change;

typedef struct {
    uint32_t kind; /* ProfileSliceKind */
    StackPlace site;
    uint32_t type;
} SeriesKey;

/* The live bytes of one site, of one type, or of all. */
typedef struct {
    SeriesKey key;
    uint64_t most;
    uint64_t bytes[MOMENTS];
} Series;

typedef TABLE(Series) SeriesTable;

struct Slices {
    Profile *profile;
    const ProfileProcess *process;
    unsigned shift;
    uint64_t instant_count; /* of those before the end */
    TABLE(Change) changes;
};

Slices *slices_new(const Naming *naming)
{
    Slices *slices = g_new(Slices, 1);
    const ProfileProcess *process = &naming->profile->processes.at[NAMING_PROCESS];
    const uint64_t duration = process->end_time - process->start_time;
    *slices = (Slices){naming->profile, process, .shift = instants_find_shift(duration)};
    slices->instant_count = instants_find_next(duration, slices->shift);
    TABLE_INIT(slices->changes, offsetof(Change, bytes));
    return slices;
}

static void add_change(Slices *slices, const ProfileHeapRow *row, uint32_t moment, uint64_t bytes)
{
    const Change key = {row->context, row->location, row->type, moment, 0};
    const uint32_t id = table_intern(&slices->changes.any, &key);
    slices->changes.at[id].bytes += bytes;
}

void slices_add_segment(Slices *slices, const Heap *heap, const RawSegment *segment,
                        const uint32_t *contexts, const uint32_t *types)
{
    g_auto(Table) origins;
    raw_index_origins(segment, &origins);
    RawCursor changes = {.array = &segment->level_changes};
    for (const RecordLevelChange *change; (change = raw_next(&changes));) {
        const RecordTally *tally = raw_entry(&segment->tallies, change->tally);
        const RecordOrigin *origin = table_row(&origins, table_find(&origins, &tally->origin));
        ProfileHeapRow row = {.type = types[change->tally]};
        heap_charge(heap, contexts[origin->node], &row);
        const uint64_t instant = instants_find_next(change->elapsed, slices->shift);
        add_change(slices, &row, instant < slices->instant_count ? instant : AT_END, change->bytes);
    }
    raw_release(&segment->tallies);
}

static void add_peak(Slices *slices)
{
    const Profile *profile = slices->profile;
    for (uint32_t id = 1; id < profile->heap.count; id++) {
        const uint64_t bytes = columns_get(&profile->heap_costs, PROFILE_PEAK_B, id);
        if (bytes)
            add_change(slices, &profile->heap.at[id], AT_PEAK, bytes);
    }
}

static void add_to_series(SeriesTable *all, SeriesKey key, const Change *change)
{
    const uint32_t id = table_intern(&all->any, &key);
    all->at[id].bytes[change->moment] += change->bytes;
}

static int compare_series(const void *left, const void *right)
{
    const Series *one = *(const Series *const *)left;
    const Series *other = *(const Series *const *)right;
    if (one->key.kind != other->key.kind)
        return one->key.kind < other->key.kind ? -1 : 1;
    if (one->most != other->most)
        return one->most > other->most ? -1 : 1;
    return (one > other) - (one < other);
}

/* Makes levels of the changes. The total comes first, and the largest first in each kind. */
static GPtrArray *sum_series(const Slices *slices, SeriesTable *all)
{
    g_autofree uint32_t *user_calls = stacks_find_user_calls(slices->profile);
    for (uint32_t id = 1; id < slices->changes.count; id++) {
        const Change *change = &slices->changes.at[id];
        StackPlace site =
            stacks_find_site(slices->profile, user_calls, change->context, change->location);
        site.location = addresses_locate(slices->profile, site.location, 0);
        add_to_series(all, (SeriesKey){.kind = PROFILE_SLICE_TOTAL}, change);
        add_to_series(all, (SeriesKey){PROFILE_SLICE_SITE, .site = site}, change);
        add_to_series(all, (SeriesKey){PROFILE_SLICE_TYPE, .type = change->type}, change);
    }
    GPtrArray *order = g_ptr_array_sized_new(all->count);
    for (Series *series = all->at + 1; series < all->at + all->count; series++) {
        for (uint32_t moment = 1; moment <= AT_END; moment++)
            series->bytes[moment] += series->bytes[moment - 1];
        for (uint32_t moment = 0; moment < MOMENTS; moment++)
            series->most = MAX(series->most, series->bytes[moment]);
        g_ptr_array_add(order, series);
    }
    g_ptr_array_sort(order, compare_series);
    return order;
}

static void add_slice(Profile *profile, const Series *series, ProfileSliceKind kind, uint64_t time,
                      uint64_t bytes)
{
    const ProfileSlice slice = {
        .time = time,
        .process = NAMING_PROCESS,
        .kind = kind,
        .function = series->key.site.function,
        .location = series->key.site.location,
        .type = series->key.type,
        .bytes = bytes,
    };
    if (bytes || series->key.kind == PROFILE_SLICE_TOTAL)
        table_append(&profile->slices.any, &slice);
}

static void add_moment(Profile *profile, const GPtrArray *largest, uint32_t moment, uint64_t time)
{
    for (guint index = 0; index < largest->len; index++) {
        const Series *series = largest->pdata[index];
        add_slice(profile, series, series->key.kind, time, series->bytes[moment]);
    }
}

static void add_largest(const Slices *slices, const GPtrArray *order)
{
    const ProfileProcess *process = slices->process;
    g_autoptr(GPtrArray) largest = g_ptr_array_new();
    uint32_t counts[PROFILE_SLICE_KINDS] = {0};
    for (guint index = 0; index < order->len; index++)
        if (counts[((const Series *)order->pdata[index])->key.kind]++ < LARGEST_COUNT)
            g_ptr_array_add(largest, order->pdata[index]);

    /* The start of a later dump's period is the end of the one before. */
    for (uint32_t instant = process->part > 1; instant < slices->instant_count; instant++) {
        const uint64_t time = process->start_time + ((uint64_t)instant << slices->shift);
        if (time != process->peak_time)
            add_moment(slices->profile, largest, instant, time);
    }
    if (process->peak_time < process->end_time &&
        (process->part == 1 || process->peak_time > process->start_time))
        add_moment(slices->profile, largest, AT_PEAK, process->peak_time);
    add_moment(slices->profile, largest, AT_END, process->end_time);
}

static void add_dump(const Slices *slices, const GPtrArray *order)
{
    const uint64_t time = slices->process->end_time;
    add_slice(slices->profile, &(Series){.key.kind = PROFILE_SLICE_TOTAL}, PROFILE_SLICE_DUMP, time,
              0);
    for (guint index = 0; index < order->len; index++) {
        const Series *series = order->pdata[index];
        if (series->key.kind == PROFILE_SLICE_SITE)
            add_slice(slices->profile, series, PROFILE_SLICE_DUMPED_SITE, time,
                      series->bytes[AT_END]);
    }
}

void slices_finish(Slices *slices)
{
    if (!slices->profile->events[PROFILE_PEAK_B].unknown_heaps) {
        SeriesTable all;
        TABLE_INIT(all, sizeof(SeriesKey));
        add_peak(slices);
        g_autoptr(GPtrArray) order = sum_series(slices, &all);
        add_largest(slices, order);
        if (slices->process->part > 1 || profile_is_interim(slices->process))
            add_dump(slices, order);
        layers_order_slices(slices->profile);
        table_clear(&all.any);
    }
    table_clear(&slices->changes.any);
    g_free(slices);
}
