/* Huge pages spare memory that is filled densely most of its page faults and misses of the TLB. */
#ifndef VGPROF_TOOL_CORE_HUGE_PAGES_H
#define VGPROF_TOOL_CORE_HUGE_PAGES_H

#include <pub_tool_basics.h>
#include <pub_tool_vkiscnums.h>

#include "tool/core/system.h"

enum { HUGE_PAGE_SIZE = 1 << 21 };

/* The kernel may grant them for the aligned parts of the range. A seccomp filter may kill the
 * program for the request, so none is made under one. */
static inline void huge_pages_ask(Addr start, SizeT size)
{
    enum { LINUX_MADV_HUGEPAGE = 14 };
    if (!core_has_seccomp_filter())
        core_syscall(__NR_madvise, start, size, LINUX_MADV_HUGEPAGE, 0);
}

#endif
