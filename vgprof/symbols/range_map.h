/* From addresses to values, by ranges. Add all the ranges, then look up. Starts as {0}. */
#ifndef VGPROF_SYMBOLS_RANGE_MAP_H
#define VGPROF_SYMBOLS_RANGE_MAP_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t low;
    uint64_t high; /* the first address past it */
} Range;

static inline bool range_has(Range range, uint64_t address)
{
    return range.low <= address && address < range.high;
}

typedef struct {
    GArray *items;
    bool is_sorted;
} RangeMap;

/* Where ranges overlap the lower one wins, and of two that start together the one added first.
 * Empty ranges are ignored, and so are those of code that the linker discarded. */
void range_map_add(RangeMap *map, Range range, void *value);

/* The value at `address`, or NULL. Lowers `*end` to the next address with another answer. */
void *range_map_find(RangeMap *map, uint64_t address, uint64_t *end);

void range_map_clear(RangeMap *map);

#endif
