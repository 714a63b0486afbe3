/* The costs of the rows of some table, as one column for each event.
 *
 * A column exists only once it has a cost, and reaches no further than it must; what lies beyond is
 * 0. So an event that a profile lacks takes no memory and no time. All zeros are empty columns. */
#ifndef VGPROF_PROFILE_COLUMNS_H
#define VGPROF_PROFILE_COLUMNS_H

#include <glib.h>

#include "profile/event.h"

typedef struct {
    uint64_t *costs; /* by row */
    uint32_t length;
    uint32_t capacity;
} CostColumn;

typedef struct {
    EventSet events; /* those that have a column */
    CostColumn of[PROFILE_EVENT_LIMIT];
} Columns;

void columns_clear(Columns *columns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Columns, columns_clear)

/* Makes the event's column reach `row`, and returns its costs, which the next addition may move. */
uint64_t *columns_reach(Columns *columns, uint32_t event, uint32_t row);

static inline uint64_t columns_get(const Columns *columns, uint32_t event, uint32_t row)
{
    const CostColumn *column = &columns->of[event];
    return row < column->length ? column->costs[row] : 0;
}

/* Sums wrap around, so adding -n takes n away. */
static inline void columns_add(Columns *columns, uint32_t event, uint32_t row, uint64_t cost)
{
    if (G_LIKELY(row < columns->of[event].length))
        columns->of[event].costs[row] += cost;
    else if (cost)
        columns_reach(columns, event, row)[row] = cost;
}

static inline bool columns_has_costs(const Columns *columns, uint32_t row)
{
    EVENT_FOR_EACH (event, columns->events)
        if (columns_get(columns, event, row))
            return true;
    return false;
}

/* Adds all costs of a row of `source`, which numbers its events in the same way. */
static inline void columns_add_row(Columns *columns, uint32_t row, const Columns *source,
                                   uint32_t source_row)
{
    EVENT_FOR_EACH (event, source->events)
        columns_add(columns, event, row, columns_get(source, event, source_row));
}

/* Adds all costs of a row to `sums`, which is by event. */
static inline void columns_sum_row(const Columns *columns, uint32_t row, uint64_t *sums)
{
    EVENT_FOR_EACH (event, columns->events)
        sums[event] += columns_get(columns, event, row);
}

/* Adds the costs of all rows to `sums`, which is by event. Returns false if a sum overflows. */
bool columns_sum_all(const Columns *columns, uint64_t *sums);

#endif
