#include "profile/footprint.h"

EventSet footprint_list_events(const Profile *profile)
{
    static const char *const names[] = {"mapB", "mapPeakB", "stackB"};
    EventSet events = 0;
    for (size_t index = 0; index < G_N_ELEMENTS(names); index++) {
        const int event = profile_find_event(profile, names[index]);
        events |= event < 0 ? 0 : EVENT_BIT(event);
    }
    return events;
}

uint64_t footprint_sum_heaps(const Profile *profile, uint32_t event, uint8_t heaps)
{
    uint64_t sum = 0;
    for (uint32_t id = 1; id < profile->heap.count; id++)
        if (heaps >> profile->heap.at[id].heap & 1)
            sum += columns_get(&profile->heap_costs, event, id);
    return sum;
}

/* For each process, an event's costs in the rows of `heaps`. Free with g_free. */
static uint64_t *sum_by_process(const Profile *profile, const uint32_t *threads, uint32_t event,
                                uint8_t heaps)
{
    uint64_t *sums = g_new0(uint64_t, profile->processes.count);
    for (uint32_t id = 1; id < profile->heap.count; id++) {
        const ProfileHeapRow *row = &profile->heap.at[id];
        if (heaps >> row->heap & 1)
            sums[profile->threads.at[threads[row->context]].process] +=
                columns_get(&profile->heap_costs, event, id);
    }
    return sums;
}

bool footprint_divide(const Profile *profile, Footprint *footprint)
{
    const int event = profile_find_event(profile, "mapPeakB");
    if (event < 0 || profile->flat || profile->events[event].unknown_heaps)
        return false;
    g_autofree uint32_t *threads = profile_context_threads(profile);
    g_autofree uint64_t *mapped = sum_by_process(profile, threads, event, PROFILE_ALL_HEAPS);
    g_autofree uint64_t *of_allocators =
        sum_by_process(profile, threads, event, PROFILE_BLOCK_HEAPS);
    *footprint = (Footprint){
        .of_program = footprint_sum_heaps(profile, event, 1 << PROFILE_HEAP_MAPPED),
        .of_stacks = footprint_sum_heaps(profile, event, 1 << PROFILE_HEAP_STACKS),
    };
    for (uint32_t id = 1; id < profile->processes.count; id++) {
        const ProfileFootprint *whole = &profile->processes.at[id].footprint;
        if (!mapped[id])
            continue;
        if (mapped[id] != whole->mapped)
            return false;
        /* A forked child puts blocks in memory that its parent mapped. */
        const uint64_t heap = MIN(whole->heap, of_allocators[id]);
        footprint->mapped += mapped[id];
        footprint->heap += heap;
        footprint->overhead += of_allocators[id] - heap;
        footprint->is_resident_unknown |= whole->is_resident_unknown;
        footprint->resident_of_program += whole->resident_of_program;
        footprint->resident +=
            whole->resident_of_allocators + whole->resident_of_program + whole->resident_of_stacks;
    }
    return true;
}
