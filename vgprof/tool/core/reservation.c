#include "tool/core/reservation.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_vki.h>
#include <pub_tool_vkiscnums.h>

#include "tool/base/limit.h"
#include "tool/core/huge_pages.h"
#include "tool/core/shortage.h"
#include "tool/core/system.h"

extern const UChar collector_start[] __asm__("__executable_start");
extern const UChar collector_end[] __asm__("_end");
extern Bool VG_(am_create_reservation)(Addr, SizeT, ShrinkMode, SSizeT);
extern SysRes VG_(am_mmap_anon_fixed_client)(Addr, SizeT, UInt);
extern Bool VG_(am_notify_munmap)(Addr, SizeT);

enum { LEAST_STEP = 1 << 18 };

/* A page at each end keeps the core from joining a committed one to a mapping of the program. */
#define MARGIN VKI_PAGE_SIZE

static Reservation *newest;

__attribute__((noreturn)) static void stop_for_want_of_addresses(void)
{
    limit_stop("since its own mappings leave the collector too few low addresses");
}

/* ---- Addresses ---- */

static Addr highest_start(SizeT size, Bool holds_code)
{
    const Addr end = holds_code ? (Addr)collector_start + (1UL << 31) : 1UL << 32;
    return VG_ROUNDDN(end - size - MARGIN, HUGE_PAGE_SIZE);
}

static Bool reserve(Addr start, SizeT size)
{
    return VG_(am_create_reservation)(start - MARGIN, size + 2 * MARGIN, SmFixed, 0);
}

void reservation_init(Reservation *reservation, SizeT size, Bool holds_code)
{
    size = VG_ROUNDUP(size, HUGE_PAGE_SIZE);
    Addr start = VG_ROUNDUP((Addr)collector_end + MARGIN, HUGE_PAGE_SIZE);
    while (start <= highest_start(size, holds_code) && !reserve(start, size))
        start += HUGE_PAGE_SIZE;
    if (start > highest_start(size, holds_code))
        for (start = VG_ROUNDDN(collector_start, HUGE_PAGE_SIZE); start && !reserve(start, size);)
            start -= HUGE_PAGE_SIZE;
    if (!start)
        stop_for_want_of_addresses();
    *reservation = (Reservation){(UChar *)start, size, 0, (UChar *)start, size, holds_code, newest};
    newest = reservation;
}

/* The core lets the program map anything over a reservation, and that must stay. */
static void unreserve(Addr start, Addr end)
{
    while (start < end) {
        const NSegment *const segment = VG_(am_find_nsegment)(start);
        const Addr next = segment ? VG_MIN(segment->end + 1, end) : start + VKI_PAGE_SIZE;
        if (segment && segment->kind == SkResvn)
            VG_(am_notify_munmap)(start, next - start);
        start = next;
    }
}

/* ---- Memory ---- */

static Bool is_still_reserved(Addr start, SizeT size)
{
    const NSegment *const segment = VG_(am_find_nsegment)(start);
    return segment && segment->kind == SkResvn && segment->end >= start + size + MARGIN - 1;
}

/* A short run touches a few small pages. A long one is spared most faults by huge ones. */
void reservation_grow(Reservation *reservation, SizeT size)
{
    const Bool is_large = size > HUGE_PAGE_SIZE;
    const Addr start = (Addr)reservation->start + reservation->committed;
    const SizeT step =
        VG_ROUNDUP(size, is_large ? HUGE_PAGE_SIZE : LEAST_STEP) - reservation->committed;
    const UInt rights = VKI_PROT_READ | VKI_PROT_WRITE | (reservation->holds_code * VKI_PROT_EXEC);
    if (size > reservation->size || !is_still_reserved(start, step))
        stop_for_want_of_addresses();
    while (sr_isError(VG_(am_mmap_anon_fixed_client)(start, step, rights)))
        shortage_relieve();
    /* The core maps at a chosen address only for the program, which must not own this. */
    ((NSegment *)VG_(am_find_nsegment)(start))->kind = SkAnonV;
    if (is_large)
        huge_pages_ask(start, step);
    reservation->committed += step;
}

void reservation_shrink(Reservation *reservation, SizeT size)
{
    size = VG_ROUNDUP(size, HUGE_PAGE_SIZE);
    if (size >= reservation->committed)
        return;
    const Addr start = (Addr)reservation->start + size;
    const SizeT excess = reservation->committed - size;
    core_syscall(__NR_munmap, start, excess, 0, 0);
    reservation->committed = size;
    /* The core does not join two reservations, so the one that follows is made anew. */
    const NSegment *const rest = VG_(am_find_nsegment)(start + excess);
    const Addr end = rest && rest->kind == SkResvn ? rest->end + 1 : start + excess;
    VG_(am_notify_munmap)(start, end - start);
    VG_(am_create_reservation)(start, end - start, SmFixed, 0);
}

void reservation_empty_all(Bool holds_code)
{
    for (Reservation *each = newest; each; each = each->older)
        if (each->holds_code == holds_code)
            reservation_shrink(each, 0);
}

/* ---- Giving way to the program ---- */

static Bool overlaps(Addr reserved, SizeT reserved_size, Addr start, SizeT size)
{
    return start < reserved + reserved_size + MARGIN && start + size > reserved - MARGIN;
}

/* The search begins at the far end, since a program tends to go on mapping where it has begun. */
static Bool plan_move(Reservation *reservation, SizeT next_size, Addr start, SizeT size)
{
    Addr next = highest_start(next_size, reservation->holds_code);
    while (next && (overlaps(next, next_size, start, size) || !reserve(next, next_size)))
        next -= HUGE_PAGE_SIZE;
    if (next) {
        reservation->next_start = (UChar *)next;
        reservation->next_size = next_size;
    }
    return next != 0;
}

Bool reservation_plan_moves(Addr start, SizeT size)
{
    Bool has_plan = False;
    for (Reservation *each = newest; each; each = each->older) {
        if (!overlaps((Addr)each->start, each->size, start, size))
            continue;
        SizeT next_size = each->size;
        while (next_size && next_size >= each->committed &&
               !plan_move(each, next_size, start, size))
            next_size = VG_ROUNDDN(next_size / 2, HUGE_PAGE_SIZE);
        has_plan |= each->next_start != each->start;
    }
    return has_plan;
}

void reservation_move_all(void)
{
    for (Reservation *each = newest; each; each = each->older) {
        if (each->next_start == each->start)
            continue;
        const SizeT committed = each->committed;
        reservation_shrink(each, 0);
        unreserve((Addr)each->start - MARGIN, (Addr)each->start + each->size + MARGIN);
        each->start = each->next_start;
        each->size = each->next_size;
        reservation_commit(each, committed);
    }
}
