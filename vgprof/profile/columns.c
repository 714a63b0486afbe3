#include "profile/columns.h"

#include <string.h>

/* A column is zeroed so many rows at a time, so that its spare capacity stays out of memory. */
enum { STEP_ROWS = 512 };

void columns_clear(Columns *columns)
{
    EVENT_FOR_EACH (event, columns->events)
        g_free(columns->of[event].costs);
    *columns = (Columns){0};
}

uint64_t *columns_reach(Columns *columns, uint32_t event, uint32_t row)
{
    CostColumn *column = &columns->of[event];
    if (row < column->length)
        return column->costs;
    const uint32_t length = row - row % STEP_ROWS + STEP_ROWS;
    if (length > column->capacity) {
        column->capacity = MAX(length, 2 * column->capacity);
        column->costs = g_renew(uint64_t, column->costs, column->capacity);
    }
    memset(column->costs + column->length, 0, (length - column->length) * sizeof(uint64_t));
    column->length = length;
    columns->events |= EVENT_BIT(event);
    return column->costs;
}

bool columns_sum_all(const Columns *columns, uint64_t *sums)
{
    bool fits = true;
    EVENT_FOR_EACH (event, columns->events) {
        const CostColumn *column = &columns->of[event];
        uint64_t sum = sums[event];
        for (uint32_t row = 0; row < column->length; row++)
            fits &= g_uint64_checked_add(&sum, sum, column->costs[row]);
        sums[event] = sum;
    }
    return fits;
}
