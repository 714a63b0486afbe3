#include "tool/control/process.h"

#include <pub_tool_clientstate.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_options.h>
#include <pub_tool_vki.h>
#include <pub_tool_vkiscnums.h>

#include "tool/arch/illegal_instruction.h"
#include "tool/base/limit.h"
#include "tool/base/options.h"
#include "tool/base/text.h"
#include "tool/control/delivery.h"
#include "tool/control/dump.h"
#include "tool/control/following.h"
#include "tool/control/pattern.h"
#include "tool/control/remains.h"
#include "tool/control/script.h"
#include "tool/control/server_link.h"
#include "tool/control/symbolizer.h"
#include "tool/core/address_limit.h"
#include "tool/core/debug_info.h"
#include "tool/core/exec.h"
#include "tool/core/fatal_signal.h"
#include "tool/core/system.h"

enum { LINUX_LANDLOCK_RESTRICT_SELF = 446 };

/* ---- System calls ---- */

static Bool sets_seccomp_filter(UInt number, const UWord *arguments)
{
    return number == __NR_prctl && arguments[0] == VKI_PR_SET_SECCOMP;
}

/* Whether a server that was started after this call might be unable to do its work. */
static Bool may_confine(UInt number, const UWord *arguments)
{
    switch (number) {
    case __NR_prlimit64:
        return arguments[2] != 0;
    case __NR_setrlimit:
    case __NR_chroot:
    case __NR_pivot_root:
    case __NR_mount:
    case __NR_unshare:
    case __NR_setns:
    case __NR_capset:
    case __NR_setuid:
    case __NR_setreuid:
    case __NR_setresuid:
    case __NR_setfsuid:
    case __NR_setgid:
    case __NR_setregid:
    case __NR_setresgid:
    case __NR_setfsgid:
    case __NR_setgroups:
    case LINUX_LANDLOCK_RESTRICT_SELF:
        return True;
    default:
        return sets_seccomp_filter(number, arguments);
    }
}

static Bool waits_for_silent_children(UInt number, const UWord *arguments)
{
    const UWord flags = number == __NR_wait4    ? arguments[2]
                        : number == __NR_waitid ? arguments[3]
                                                : 0;
    return (flags & (__VKI_WALL | __VKI_WCLONE)) != 0;
}

static Int sent_signal(UInt number, const UWord *arguments)
{
    if (number == __NR_kill || number == __NR_tkill)
        return (Int)arguments[1];
    return number == __NR_tgkill ? (Int)arguments[2] : 0;
}

void process_before_system_call(UInt number, const UWord *arguments)
{
    if (may_confine(number, arguments))
        server_link_prepare_confinement();
    /* At a crash it would be too late to read them, or fatal to try. */
    if (number == __NR_chroot || sets_seccomp_filter(number, arguments))
        core_read_symbols();
    /* The core ends a program that kills itself without delivering a signal. */
    if (sent_signal(number, arguments) == VKI_SIGKILL)
        core_note_signal(&(vki_siginfo_t){.si_signo = VKI_SIGKILL});
    if (waits_for_silent_children(number, arguments))
        delivery_hide_server();
    if (number == __NR_execve || number == __NR_execveat)
        following_expect_exec(arguments[number == __NR_execve ? 2 : 3]);
}

void process_after_system_call(UInt number, const UWord *arguments, SysRes result)
{
    if (sets_seccomp_filter(number, arguments) && !sr_isError(result))
        core_note_seccomp_filter();
}

static void prepare_fork(ThreadId id)
{
    (void)id;
    server_link_prepare_fork();
}

/* ---- Ends ---- */

static void before_exec(void)
{
    const NextProgram next = core_next_program();
    if (next.obstacle)
        symbolizer_note_unfollowed(next.path, next.obstacle);
    /* Callgrind loses what came before an exec, and its baselines lack it. */
    if (options.is_as_callgrind) {
        delivery_abandon_record();
        server_link_close();
    } else {
        dump(DUMP_BEFORE_EXEC, "Exec", NULL);
    }
    if (!next.is_followed) {
        core_impose_address_limit();
        return;
    }
    script_hand_down();
    output_hand_down();
    server_link_hand_down();
    options_hand_down(text_format(OPTIONS_PROGRAM_NAME "=%s", next.name ? next.name : next.path));
    const struct vki_rlimit limit = core_address_limit();
    options_hand_down(text_format(OPTIONS_SOFT_ADDRESS_LIMIT "=%ld", (Word)limit.rlim_cur));
    options_hand_down(text_format(OPTIONS_HARD_ADDRESS_LIMIT "=%ld", (Word)limit.rlim_max));
}

static void save_at_limit(const HChar *note)
{
    dump(DUMP_LAST, "Limit reached", note);
}

/* A quiet run has no summary to show the note, and the user must learn that the program is sound.
 */
static const HChar *explain_death(FatalSignal signal)
{
    const HChar *const advice = signal.illegal_instruction
                                    ? arch_advise_on_illegal_instruction(signal.illegal_instruction)
                                    : NULL;
    const HChar *const subject = output_is_first_process() ? "The run" : VG_(args_the_exename);
    if (!advice)
        return text_format("%s was cut short by %s.", subject, signal.name);
    const HChar *const note = text_format(
        "%s was cut short at an instruction that Valgrind cannot run. %s", subject, advice);
    if (VG_(clo_verbosity) == 0)
        VG_(umsg)("vgprof: %s\n", note);
    return note;
}

void process_finish(void)
{
    const FatalSignal signal = core_fatal_signal();
    if (output_is_first_process())
        pattern_warn_of_unmatched();
    dump(DUMP_LAST, "Program termination", signal.name ? explain_death(signal) : NULL);
}

void process_init(void)
{
    output_init(options.out_file, options.lineage);
    server_link_init();
    delivery_init();
    remains_init();
    if (options.is_as_callgrind && VG_(clo_verbosity) > 0)
        VG_(umsg)("For interactive control, run 'callgrind_control -h'.\n");
    limit_set_rescue(save_at_limit);
    core_start_address_limit(options.soft_address_limit, options.hard_address_limit);
    if (options.program_name)
        core_restore_program_name(options.program_name);
    core_watch_execs((ExecHooks){following_find_obstacle, before_exec});
    VG_(atfork)(prepare_fork, NULL, NULL);
}
