#include "tool/heap/slab.h"

#include <pub_tool_libcbase.h>

#include "tool/core/huge_pages.h"
#include "tool/core/memory.h"

enum { FIRST_SLAB_SIZE = 1 << 20, SLAB_SIZE = 16 * HUGE_PAGE_SIZE };

static void *free_lists[SLAB_GREATEST_ORDER + 1]; /* each piece holds the address of the next */
static Addr next;
static Addr end;

/* Huge pages save a large heap most of its page faults and TLB misses. A small one would only pay
 * for zeroing them. */
static void map_slab(void)
{
    if (!end) {
        next = (Addr)core_map_pages(FIRST_SLAB_SIZE);
        end = next + FIRST_SLAB_SIZE;
        return;
    }
    next = VG_ROUNDUP(core_map_pages(SLAB_SIZE + HUGE_PAGE_SIZE), HUGE_PAGE_SIZE);
    end = next + SLAB_SIZE;
    huge_pages_ask(next, SLAB_SIZE);
}

void *slab_allocate(UInt order)
{
    const SizeT size = 1UL << order;
    void *const reused = free_lists[order];
    if (reused) {
        free_lists[order] = *(void **)reused;
        return VG_(memset)(reused, 0, size);
    }
    if (end - next < size)
        map_slab();
    next += size;
    return (void *)(next - size);
}

void slab_free(void *memory, UInt order)
{
    *(void **)memory = free_lists[order];
    free_lists[order] = memory;
}
