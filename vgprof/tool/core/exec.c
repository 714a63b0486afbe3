#include "tool/core/exec.h"

#include <pub_tool_clientstate.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_xarray.h>

#include "tool/core/fatal_signal.h"
#include "tool/core/memory.h"
#include "tool/core/wrap.h"

WRAP("vgPlain_", void, nuke_all_threads_except, (ThreadId, Int));
WRAP("vgPlain_", Bool, should_we_trace_this_child, (const HChar *, const HChar **));

extern Bool VG_(clo_trace_children);
extern const HChar *VG_(name_of_launcher);
extern Int VG_(check_executable)(Bool *, const HChar *, Bool);

/* The core's VgSchedReturnCode. */
enum { REASON_THREAD_ENDS = 1, REASON_FATAL_SIGNAL = 3 };

static ExecHooks hooks;
static NextProgram next;

void core_watch_execs(ExecHooks new_hooks)
{
    hooks = new_hooks;
}

NextProgram core_next_program(void)
{
    return next;
}

Bool core_is_privileged_program(const HChar *path)
{
    Bool is_privileged = False;
    VG_(check_executable)(&is_privileged, path, False);
    return is_privileged;
}

const HChar *core_launcher(void)
{
    return VG_(name_of_launcher);
}

Bool wrapped_should_we_trace_this_child(const HChar *path, const HChar **arguments)
{
    const Bool is_wanted = real_should_we_trace_this_child(path, arguments);
    next.path = path;
    next.name = arguments && core_can_read((Addr)arguments[0], 1) ? arguments[0] : NULL;
    next.obstacle = is_wanted                 ? hooks.find_obstacle(path)
                    : VG_(clo_trace_children) ? NULL
                                              : "--trace-children=yes follows other programs.";
    next.is_followed = is_wanted && !next.obstacle;
    return next.is_followed;
}

/* The new stack has the count, the arguments, a NULL and the environment. A script's has more
 * arguments, and the kernel would not have passed the name on either. */
void core_restore_program_name(const HChar *name)
{
    const Word count = 1 + VG_(sizeXA)(VG_(args_for_client));
    HChar **const arguments = VG_(client_envp) - 1 - count;
    if ((Word)arguments[-1] != count || VG_(strlen)(name) > VG_(strlen)(arguments[0]))
        return;
    arguments[0] += VG_(strlen)(arguments[0]) - VG_(strlen)(name);
    VG_(strcpy)(arguments[0], name);
}

/* The core gives an exec's reason for nothing else. */
void wrapped_nuke_all_threads_except(ThreadId survivor, Int reason)
{
    if (reason == REASON_THREAD_ENDS)
        hooks.before_exec();
    if (reason == REASON_FATAL_SIGNAL)
        core_note_signal_was_fatal();
    real_nuke_all_threads_except(survivor, reason);
}
