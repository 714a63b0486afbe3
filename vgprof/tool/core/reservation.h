/* Ranges of low addresses that grow in place. Until a part is committed the kernel knows nothing of
 * it, so it counts against no limit of the process, and mlockall does not load it.
 *
 * They follow the collector's own code. So their addresses fit 32 bits, and generated code in one
 * of them reaches all the others, and the collector, with a 32-bit displacement. */
#ifndef VGPROF_TOOL_CORE_RESERVATION_H
#define VGPROF_TOOL_CORE_RESERVATION_H

#include <pub_tool_basics.h>

typedef struct {
    UChar *start;
    SizeT size;
    SizeT committed;
    Bool holds_code;
} Reservation;

/* Call it before the program starts. Ends the run if the addresses are taken. */
Reservation reservation_new(SizeT size, Bool holds_code);

void reservation_grow(Reservation *reservation, SizeT size);

/* Makes the first `size` bytes usable. New ones are zero. Ends the run if there is no memory. */
static inline void reservation_commit(Reservation *reservation, SizeT size)
{
    if (UNLIKELY(size > reservation->committed))
        reservation_grow(reservation, size);
}

#endif
