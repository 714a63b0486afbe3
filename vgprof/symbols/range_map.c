#include "config.h"

#include "symbols/range_map.h"

typedef struct {
    Range range;
    void *value;
} Item;

/* Linkers give discarded code the address 0 or 1, or one so high that its range wraps around. */
enum { LOWEST_CODE_ADDRESS = 2 };

void range_map_add(RangeMap *map, Range range, void *value)
{
    if (range.low < LOWEST_CODE_ADDRESS || range.high <= range.low)
        return;
    if (!map->items)
        map->items = g_array_new(false, false, sizeof(Item));
    const Item item = {range, value};
    g_array_append_val(map->items, item);
    map->is_sorted = false;
}

static int compare_starts(const void *left, const void *right)
{
    const uint64_t a = ((const Item *)left)->range.low;
    const uint64_t b = ((const Item *)right)->range.low;
    return (a > b) - (a < b);
}

static void sort_and_clip(GArray *items)
{
    g_array_sort(items, compare_starts); /* stable */
    guint kept = 0;
    uint64_t covered = 0;
    for (guint i = 0; i < items->len; i++) {
        Item item = g_array_index(items, Item, i);
        if (item.range.high <= covered)
            continue;
        item.range.low = MAX(item.range.low, covered);
        covered = item.range.high;
        g_array_index(items, Item, kept++) = item;
    }
    g_array_set_size(items, kept);
}

void *range_map_find(RangeMap *map, uint64_t address, uint64_t *end)
{
    if (!map->items)
        return NULL;
    if (!map->is_sorted)
        sort_and_clip(map->items);
    map->is_sorted = true;

    guint first = 0;
    for (guint last = map->items->len; first < last;) {
        const guint middle = first + (last - first) / 2;
        if (g_array_index(map->items, Item, middle).range.high <= address)
            first = middle + 1;
        else
            last = middle;
    }
    if (first == map->items->len)
        return NULL;
    const Item *const item = &g_array_index(map->items, Item, first);
    const bool is_inside = item->range.low <= address;
    *end = MIN(*end, is_inside ? item->range.high : item->range.low);
    return is_inside ? item->value : NULL;
}

void range_map_clear(RangeMap *map)
{
    g_clear_pointer(&map->items, g_array_unref);
}
