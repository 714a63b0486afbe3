#include "tool/core/reservation.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_vki.h>
#include <pub_tool_vkiscnums.h>

#include "tool/core/system.h"

extern const UChar collector_end[] __asm__("_end");
extern Bool VG_(am_create_reservation)(Addr, SizeT, ShrinkMode, SSizeT);
extern SysRes VG_(am_mmap_anon_fixed_client)(Addr, SizeT, UInt);

enum { LEAST_STEP = 1 << 18, HUGE_PAGE_SIZE = 1 << 21, LINUX_MADV_HUGEPAGE = 14 };

__attribute__((noreturn)) static void fail(const HChar *cause, SizeT size)
{
    VG_(fmsg)("vgprof: out of memory: %s %lu more bytes\n", cause, size);
    VG_(exit)(1);
}

/* The spare page keeps the core from joining the last committed one to a mapping of the program. */
Reservation reservation_new(SizeT size, Bool holds_code)
{
    static Addr next;
    Addr start = VG_ROUNDUP(next ? next : (Addr)collector_end + 1, HUGE_PAGE_SIZE);
    size = VG_ROUNDUP(size, HUGE_PAGE_SIZE);
    while (
        !VG_(am_create_reservation)(start - VKI_PAGE_SIZE, size + 2 * VKI_PAGE_SIZE, SmFixed, 0)) {
        start += HUGE_PAGE_SIZE;
        if ((start + size) >> 32)
            fail("the program's own addresses leave no room for", size);
    }
    next = start + size + 2 * VKI_PAGE_SIZE;
    return (Reservation){(UChar *)start, size, 0, holds_code};
}

/* The core lets the program map anything over a reservation. The page after the range counts too,
 * as the spare one does. */
static Bool is_still_reserved(Addr start, SizeT size)
{
    const NSegment *const segment = VG_(am_find_nsegment)(start);
    return segment && segment->kind == SkResvn && segment->end >= start + size;
}

/* A short run touches a few small pages. A long one is spared most faults by huge ones. */
void reservation_grow(Reservation *reservation, SizeT size)
{
    tl_assert(size <= reservation->size);
    const Bool is_large = size > HUGE_PAGE_SIZE;
    const Addr start = (Addr)reservation->start + reservation->committed;
    const SizeT step =
        VG_ROUNDUP(size, is_large ? HUGE_PAGE_SIZE : LEAST_STEP) - reservation->committed;
    const UInt rights = VKI_PROT_READ | VKI_PROT_WRITE | (reservation->holds_code * VKI_PROT_EXEC);
    if (!is_still_reserved(start, step))
        fail("the program's own addresses leave no room for", step);
    if (sr_isError(VG_(am_mmap_anon_fixed_client)(start, step, rights)))
        fail("cannot map", step);
    /* The core maps at a chosen address only for the program, which must not own this. */
    ((NSegment *)VG_(am_find_nsegment)(start))->kind = SkAnonV;
    if (is_large)
        core_syscall(__NR_madvise, start, step, LINUX_MADV_HUGEPAGE, 0);
    reservation->committed += step;
}
