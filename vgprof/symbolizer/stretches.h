/* Adds up counts of a record's stretches by the places of their instructions.
 *
 * It has one sum at a time: count, cover, and then take places until there are none. */
#ifndef VGPROF_SYMBOLIZER_STRETCHES_H
#define VGPROF_SYMBOLIZER_STRETCHES_H

#include "symbolizer/naming.h"

typedef struct Stretches Stretches;

/* Costs in some events. What `of` holds for the others means nothing. */
typedef struct {
    EventSet events;
    uint64_t of[PROFILE_EVENT_LIMIT];
} FewCosts;

static inline void few_costs_add(FewCosts *costs, uint32_t event, uint64_t cost)
{
    if (!cost)
        return;
    costs->of[event] = cost + (costs->events & EVENT_BIT(event) ? costs->of[event] : 0);
    costs->events |= EVENT_BIT(event);
    if (!costs->of[event])
        costs->events &= ~EVENT_BIT(event);
}

Stretches *stretches_new(Naming *naming);
void stretches_free(Stretches *stretches);

void stretches_count(Stretches *stretches, const RecordCount *count);

/* Takes what was counted away from `costs`, which are those of the nodes that ran it. If they are
 * too low, it forgets the counts, changes nothing, and returns false. */
bool stretches_cover(Stretches *stretches, FewCosts *costs);

/* Removes one place that has costs from the sum. Returns false if none is left. */
bool stretches_take_place(Stretches *stretches, NamedPlace *place, FewCosts *costs);

#endif
