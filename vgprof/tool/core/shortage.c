#include "tool/core/shortage.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_vki.h>

#include "tool/base/limit.h"
#include "tool/core/huge_pages.h"
#include "tool/core/wrap.h"

WRAP("vgPlain_", SysRes, am_mmap_anon_float_valgrind, (SizeT));
WRAP("vgPlain_", void *, am_alloc_VgStack, (Addr *));

extern SysRes VG_(mk_SysRes_Success)(UWord);

enum { LINUX_RLIMIT_AS = 9 };

typedef struct {
    SizeT size;
    Addr start; /* 0 unless it is held */
} Spare;

/* The core's allocator grows by 4 MB at a time. */
static Spare for_going_on = {.size = 5 << 20};
static Spare for_last_dump = {.size = 9 << 20};
static void (*announce)(void);
static Bool may_fail;

static Bool take(Spare *spare)
{
    const SysRes pages = real_am_mmap_anon_float_valgrind(spare->size);
    spare->start = sr_isError(pages) ? 0 : sr_Res(pages);
    return spare->start != 0;
}

static Bool give_up(Spare *spare)
{
    const Addr start = spare->start;
    spare->start = 0;
    return start && !sr_isError(VG_(am_munmap_valgrind)(start, spare->size));
}

static Bool is_limited(Int resource)
{
    struct vki_rlimit limit;
    return VG_(getrlimit)(resource, &limit) == 0 && limit.rlim_cur != ~0UL;
}

void shortage_init(void (*announce_shortage)(void))
{
    announce = announce_shortage;
    if ((is_limited(LINUX_RLIMIT_AS) || is_limited(VKI_RLIMIT_DATA)) && take(&for_last_dump))
        take(&for_going_on);
}

__attribute__((noreturn)) static void stop(void)
{
    limit_stop("since the collector ran out of memory");
}

void shortage_relieve(void)
{
    if (give_up(&for_going_on))
        announce();
    else if (limit_can_rescue() || !give_up(&for_last_dump))
        stop();
}

void shortage_end(void)
{
    if ((!for_last_dump.start && !take(&for_last_dump)) ||
        (!for_going_on.start && !take(&for_going_on)))
        stop();
}

SysRes shortage_map(SizeT size)
{
    for (;;) {
        const SysRes pages = real_am_mmap_anon_float_valgrind(size);
        if (!sr_isError(pages) || may_fail)
            return pages;
        shortage_relieve();
    }
}

/* Cuts a mapping that is a huge page too long down to `size` aligned bytes. Returns their start. */
static Addr align_mapping(Addr mapped, SizeT size)
{
    const Addr start = VG_ROUNDUP(mapped, HUGE_PAGE_SIZE);
    if (start > mapped)
        VG_(am_munmap_valgrind)(mapped, start - mapped);
    VG_(am_munmap_valgrind)(start + size, mapped + HUGE_PAGE_SIZE - start);
    return start;
}

/* The core's allocator and its cache of translations get their memory here, and fill their large
 * mappings from the start. Aligning one takes more addresses for a moment, which may be lacking. */
SysRes wrapped_am_mmap_anon_float_valgrind(SizeT size)
{
    if (size < 2 * HUGE_PAGE_SIZE || may_fail)
        return shortage_map(size);
    size = VG_PGROUNDUP(size);
    const SysRes padded = real_am_mmap_anon_float_valgrind(size + HUGE_PAGE_SIZE);
    if (sr_isError(padded))
        return shortage_map(size);
    const Addr start = align_mapping(sr_Res(padded), size);
    huge_pages_ask(start, size);
    return VG_(mk_SysRes_Success)(start);
}

/* Without a stack for a new thread, the core only lets the program's call fail. */
void *wrapped_am_alloc_VgStack(Addr *stack_pointer)
{
    may_fail = True;
    void *const stack = real_am_alloc_VgStack(stack_pointer);
    may_fail = False;
    return stack;
}
