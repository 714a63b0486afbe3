#include "config.h"

#include "tool/core/system.h"

#include <pub_tool_vki.h>
#include <pub_tool_vkiscnums.h>

extern SysRes VG_(do_syscall)(UWord, UWord, UWord, UWord, UWord, UWord, UWord, UWord, UWord);
extern const HChar *VG_(strerror)(UWord);
extern Int VG_(safe_fd)(Int);
extern Word clone_and_run(Word (*)(void *), void *, Word, void *, Word *, Word *,
                          void *) __asm__("do_syscall_clone_" ARCH_NAME "_linux");

static Bool has_seccomp_filter;

void core_note_seccomp_filter(void)
{
    has_seccomp_filter = True;
}

Bool core_has_seccomp_filter(void)
{
    return has_seccomp_filter;
}

Word core_syscall(UWord number, UWord a1, UWord a2, UWord a3, UWord a4)
{
    const SysRes result = VG_(do_syscall)(number, a1, a2, a3, a4, 0, 0, 0, 0);
    return sr_isError(result) ? -(Word)sr_Err(result) : (Word)sr_Res(result);
}

/* Errors of files that the core has no words for. */
enum { LINUX_ENAMETOOLONG = 36, LINUX_ELOOP = 40, LINUX_EDQUOT = 122 };

const HChar *core_error_text(Word negative_error)
{
    switch (-negative_error) {
    case LINUX_ENAMETOOLONG:
        return "File name too long";
    case LINUX_ELOOP:
        return "Too many levels of symbolic links";
    case LINUX_EDQUOT:
        return "Disk quota exceeded";
    default:
        return VG_(strerror)(-negative_error);
    }
}

Word core_check_access(const HChar *path, CoreAccess access)
{
    return core_syscall(__NR_faccessat, VKI_AT_FDCWD, (UWord)path, access, 0);
}

Word core_create_file(const HChar *path)
{
    return core_syscall(__NR_openat, VKI_AT_FDCWD, (UWord)path,
                        VKI_O_WRONLY | VKI_O_CREAT | VKI_O_EXCL, VKI_S_IRUSR | VKI_S_IWUSR);
}

Int core_hide_descriptor(Int fd)
{
    return VG_(safe_fd)(fd);
}

Word core_vfork(Word (*body)(void *), void *argument, void *stack_top, Int signal)
{
    return clone_and_run(body, stack_top, VKI_CLONE_VM | VKI_CLONE_VFORK | signal, argument, NULL,
                         NULL, NULL);
}

Word core_clone(Word (*body)(void *), void *argument, void *stack_top)
{
    return clone_and_run(body, stack_top, VKI_CLONE_VM, argument, NULL, NULL, NULL);
}
