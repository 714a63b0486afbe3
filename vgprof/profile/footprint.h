/* The memory around the heap: what the allocators have mapped beyond their blocks, what the program
 * has mapped for itself, and its threads' stacks. */
#ifndef VGPROF_PROFILE_FOOTPRINT_H
#define VGPROF_PROFILE_FOOTPRINT_H

#include "profile/profile.h"

/* The present events that are about that memory, and not about blocks. */
EventSet footprint_list_events(const Profile *profile);

/* Bytes, summed over the processes with each at the peak of its mappings. */
typedef struct {
    uint64_t mapped;
    uint64_t resident;
    /* These four add up to `mapped`. */
    uint64_t heap;
    uint64_t overhead;
    uint64_t of_program;
    uint64_t of_stacks;
    uint64_t resident_of_program;
    bool is_resident_unknown;
} Footprint;

/* Returns false if they are unknown, as when a filter has dropped some of a process's mappings. */
bool footprint_divide(const Profile *profile, Footprint *footprint);

/* The sum of an event over the heap rows whose kind has a bit in `heaps`. */
uint64_t footprint_sum_heaps(const Profile *profile, uint32_t event, uint8_t heaps);

#endif
