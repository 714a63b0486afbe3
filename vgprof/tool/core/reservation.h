/* Ranges of low addresses that grow in place. Until a part is committed the kernel knows nothing of
 * it, so it counts against no limit of the process, and mlockall does not load it.
 *
 * They lie near the collector's own code. So their addresses fit 32 bits, and generated code in one
 * of them reaches the collector with a 32-bit displacement. The program has the first claim to any
 * address, and a reservation that is in its way moves. */
#ifndef VGPROF_TOOL_CORE_RESERVATION_H
#define VGPROF_TOOL_CORE_RESERVATION_H

#include <pub_tool_basics.h>

typedef struct Reservation {
    UChar *start;
    SizeT size;
    SizeT committed;
    UChar *next_start; /* `start`, unless a move is planned */
    SizeT next_size;
    Bool holds_code;
    struct Reservation *older;
} Reservation;

/* The reservation must outlive the run. Ends the run if no addresses are free. */
void reservation_init(Reservation *reservation, SizeT size, Bool holds_code);

void reservation_grow(Reservation *reservation, SizeT size);

/* Makes the first `size` bytes usable. New ones are zero. Ends the run if there is no memory. */
static inline void reservation_commit(Reservation *reservation, SizeT size)
{
    if (UNLIKELY(size > reservation->committed))
        reservation_grow(reservation, size);
}

/* Unmaps what is committed, but for the first `size` bytes. */
void reservation_shrink(Reservation *reservation, SizeT size);

/* Unmaps all that is committed in the reservations for code, or else in the others. */
void reservation_empty_all(Bool holds_code);

/* Finds other addresses for those that overlap a range, and tells whether any is to move. Where
 * room is short, one gets smaller or stays, and the run ends if it must later grow past what it
 * has. */
Bool reservation_plan_moves(Addr start, SizeT size);

/* Carries out that plan. Those that move keep their committed size, but are zeroed. */
void reservation_move_all(void);

#endif
