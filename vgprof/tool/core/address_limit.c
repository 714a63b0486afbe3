#include "tool/core/address_limit.h"

#include <pub_tool_aspacehl.h>
#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_vkiscnums.h>

#include "tool/core/memory.h"
#include "tool/core/wrap.h"

WRAP("vgPlain_", SysRes, do_syscall,
     (UWord, UWord, UWord, UWord, UWord, UWord, UWord, UWord, UWord));
WRAP("vgModuleLocal_", SysRes, generic_PRE_sys_mmap,
     (ThreadId, UWord, UWord, UWord, UWord, UWord, Off64T));

extern SysRes VG_(mk_SysRes_Error)(UWord);
extern SysRes VG_(mk_SysRes_Success)(UWord);

enum { LINUX_RLIMIT_AS = 9 };

static struct vki_rlimit limit;
static struct vki_rlimit kernel_limit;
static Bool is_started;
static Bool is_imposed_at_exec;

void core_start_address_limit(Long soft, Long hard)
{
    VG_(getrlimit)(LINUX_RLIMIT_AS, &kernel_limit);
    limit = soft == -1 && hard == -1 ? kernel_limit : (struct vki_rlimit){soft, hard};
    is_started = True;
}

struct vki_rlimit core_address_limit(void)
{
    return limit;
}

void core_impose_address_limit(void)
{
    is_imposed_at_exec = VG_(memcmp)(&limit, &kernel_limit, sizeof limit) != 0;
}

/* ---- Mappings ---- */

static Bool has_room_for(SizeT size)
{
    if (!is_started || limit.rlim_cur >= kernel_limit.rlim_cur)
        return True;
    Int count = 0;
    Addr *const starts = VG_(get_segment_starts)(SkAnonC | SkFileC | SkShmC, &count);
    SizeT used = 0;
    for (Int i = 0; i < count; i++)
        used += VG_(am_find_nsegment)(starts[i])->end + 1 - starts[i];
    VG_(free)(starts);
    return size <= limit.rlim_cur && used <= limit.rlim_cur - size;
}

SysRes wrapped_generic_PRE_sys_mmap(ThreadId tid, UWord start, UWord size, UWord protection,
                                    UWord flags, UWord fd, Off64T offset)
{
    const Bool replaces =
        (flags & VKI_MAP_FIXED) && VG_(am_is_valid_for_client)(start, size, VKI_PROT_NONE);
    return replaces || has_room_for(size)
               ? real_generic_PRE_sys_mmap(tid, start, size, protection, flags, fd, offset)
               : VG_(mk_SysRes_Error)(VKI_ENOMEM);
}

/* ---- The limit ---- */

static SysRes exchange_limit(Addr new_limit, Addr old_limit)
{
    if ((new_limit && !core_can_read(new_limit, sizeof limit)) ||
        (old_limit && !VG_(am_is_valid_for_client)(old_limit, sizeof limit, VKI_PROT_WRITE)))
        return VG_(mk_SysRes_Error)(VKI_EFAULT);
    const struct vki_rlimit wanted = new_limit ? *(const struct vki_rlimit *)new_limit : limit;
    if (wanted.rlim_cur > wanted.rlim_max)
        return VG_(mk_SysRes_Error)(VKI_EINVAL);
    if (wanted.rlim_max > limit.rlim_max && VG_(geteuid)() != 0)
        return VG_(mk_SysRes_Error)(VKI_EPERM);
    /* The kernel's limit is raised with the program's, but never lowered. */
    if (wanted.rlim_cur > kernel_limit.rlim_cur || wanted.rlim_max > kernel_limit.rlim_max) {
        const struct vki_rlimit raised = {VG_MAX(wanted.rlim_cur, kernel_limit.rlim_cur),
                                          VG_MAX(wanted.rlim_max, kernel_limit.rlim_max)};
        const SysRes result =
            real_do_syscall(__NR_prlimit64, 0, LINUX_RLIMIT_AS, (UWord)&raised, 0, 0, 0, 0, 0);
        if (sr_isError(result))
            return result;
        kernel_limit = raised;
    }
    if (old_limit)
        *(struct vki_rlimit *)old_limit = limit;
    limit = wanted;
    return VG_(mk_SysRes_Success)(0);
}

/* The core makes the program's system calls through this, unless they may block. Only the program
 * has use for mremap and RLIMIT_AS. */
SysRes wrapped_do_syscall(UWord number, UWord a1, UWord a2, UWord a3, UWord a4, UWord a5, UWord a6,
                          UWord a7, UWord a8)
{
    if (is_started && number == __NR_prlimit64 && (UInt)a2 == LINUX_RLIMIT_AS &&
        ((Int)a1 == 0 || (Int)a1 == VG_(getpid)()))
        return exchange_limit(a3, a4);
    if (is_started && number == __NR_setrlimit && (UInt)a1 == LINUX_RLIMIT_AS)
        return exchange_limit(a2, 0);
    if (is_started && number == __NR_getrlimit && (UInt)a1 == LINUX_RLIMIT_AS)
        return exchange_limit(0, a2);
    if (number == __NR_mremap && a3 > a2 && !has_room_for(a3 - a2))
        return VG_(mk_SysRes_Error)(VKI_ENOMEM);
    if (number == __NR_execve && is_imposed_at_exec)
        real_do_syscall(__NR_prlimit64, 0, LINUX_RLIMIT_AS, (UWord)&limit, 0, 0, 0, 0, 0);
    return real_do_syscall(number, a1, a2, a3, a4, a5, a6, a7, a8);
}
