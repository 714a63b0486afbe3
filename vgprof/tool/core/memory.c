#include "tool/core/memory.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_vki.h>
#include <pub_tool_vkiscnums.h>

#include "tool/core/shortage.h"
#include "tool/core/system.h"
#include "tool/core/wrap.h"

WRAP("vgPlain_", Addr, am_get_advisory, (const void *, Bool, Bool *));

enum { LINUX_MADV_DONTNEED = 4 };

/* A page of a file faults if it is past the file's end. The kernel can find that out without harm:
 * given no valid action, sigprocmask only reads its argument. */
static Bool is_readable(Addr address)
{
    return VG_(am_is_valid_for_client)(address, 1, VKI_PROT_READ) &&
           (VG_(am_find_nsegment)(address)->kind != SkFileC ||
            core_syscall(__NR_rt_sigprocmask, -1, address & ~7UL, 0, 8) != -VKI_EFAULT);
}

Bool core_can_read(Addr start, SizeT size)
{
    return !size ||
           (start + size > start && VG_(am_is_valid_for_client)(start, size, VKI_PROT_READ) &&
            is_readable(start + size - 1));
}

SizeT core_copy_text(HChar *copy, Addr address, SizeT limit)
{
    SizeT size = 0;
    for (; size < limit && (size == 0 || copy[size - 1]); size++) {
        const Addr next = address + size;
        if ((size == 0 || VG_IS_PAGE_ALIGNED(next)) && !is_readable(next))
            break;
        copy[size] = *(const HChar *)next;
    }
    return size;
}

Bool core_count_resident(Addr start, Addr end, SizeT *resident)
{
    static UChar states[1 << 14];
    *resident = 0;
    for (Addr page = VG_PGROUNDDN(start); page < end;) {
        const SizeT count = VG_MIN(sizeof states, (VG_PGROUNDUP(end) - page) / VKI_PAGE_SIZE);
        if (core_syscall(__NR_mincore, page, count * VKI_PAGE_SIZE, (UWord)states, 0) < 0)
            return False;
        for (SizeT i = 0; i < count; i++, page += VKI_PAGE_SIZE)
            if (states[i] & 1)
                *resident += VG_MIN(page + VKI_PAGE_SIZE, end) - VG_MAX(page, start);
    }
    return True;
}

static Addr next_mapping;

void core_place_next_mapping(Addr start)
{
    next_mapping = start;
}

Addr wrapped_am_get_advisory(const void *request, Bool is_for_program, Bool *is_granted)
{
    const Addr start = next_mapping;
    if (!start || !is_for_program)
        return real_am_get_advisory(request, is_for_program, is_granted);
    next_mapping = 0;
    *is_granted = True;
    return start;
}

/* No kernel maps this high unless it is asked to. */
#define BEYOND_ALL_MAPPINGS (1UL << 52)

/* The size of the address space, which differs between machines. The highest mapping is the stack
 * that the kernel made, near its end. */
static SizeT address_space_size(void)
{
    return 2UL << (63 - __builtin_clzl(VG_(am_find_nsegment)(BEYOND_ALL_MAPPINGS)->start - 1));
}

/* The core keeps out of the twelfth sixteenth of the address space, and the kernel maps above or
 * below it. */
Addr core_find_high_gap(SizeT size, CoreGap choice)
{
    const SizeT sixteenth = address_space_size() / 16;
    const Addr first = 11 * sixteenth;
    const Addr last = 12 * sixteenth - 1;
    const Bool goes_up = choice == CORE_LOWEST_GAP;
    for (Addr at = goes_up ? first : last; size <= sixteenth && first <= at && at <= last;) {
        const NSegment *const segment = VG_(am_find_nsegment)(at);
        if (!segment)
            return 0;
        const Addr start = VG_MAX(segment->start, first);
        const Addr end = VG_MIN(segment->end, last) + 1;
        if (segment->kind == SkResvn && end - start >= VG_PGROUNDUP(size))
            return goes_up ? start : end - VG_PGROUNDUP(size);
        at = goes_up ? end : start - 1;
    }
    return 0;
}

void *core_map_pages(SizeT size)
{
    return (void *)sr_Res(shortage_map(VG_PGROUNDUP(size)));
}

Bool core_drop_pages(Addr start, SizeT size)
{
    return !core_has_seccomp_filter() &&
           core_syscall(__NR_madvise, start, size, LINUX_MADV_DONTNEED, 0) == 0;
}

void core_zero_memory(void *start, SizeT size)
{
    const Addr end = (Addr)start + size;
    const Addr first_page = VG_PGROUNDUP(start);
    const Addr last_page = VG_PGROUNDDN(end);
    if (first_page >= last_page || !core_drop_pages(first_page, last_page - first_page)) {
        VG_(memset)(start, 0, size);
        return;
    }
    VG_(memset)(start, 0, first_page - (Addr)start);
    VG_(memset)((void *)last_page, 0, end - last_page);
}
