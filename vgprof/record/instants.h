/* The instants at which the live bytes are known by site and by type.
 *
 * They are the multiples of a step, counted from the start of the dump's period. The step is a
 * power of two that doubles as the run goes on, so the instants of a longer run are some of those
 * of a shorter one. A change that is dated to the next instant now therefore stays right. */
#ifndef VGPROF_RECORD_INSTANTS_H
#define VGPROF_RECORD_INSTANTS_H

#include <stdint.h>

enum { INSTANT_BITS = 7, INSTANT_LIMIT = 1 << INSTANT_BITS };

/* The step's logarithm, once so much time has passed: there are then 64 to 128 instants. */
static inline unsigned instants_find_shift(uint64_t elapsed)
{
    return 64 - INSTANT_BITS - __builtin_clzll(elapsed | (INSTANT_LIMIT - 1));
}

/* The number of the first instant that is not before `elapsed`. */
static inline uint64_t instants_find_next(uint64_t elapsed, unsigned shift)
{
    return (elapsed + (UINT64_C(1) << shift) - 1) >> shift;
}

#endif
