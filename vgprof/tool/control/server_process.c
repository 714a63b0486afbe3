#include "tool/control/server_process.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_vkiscnums.h>

#include "tool/base/text.h"
#include "tool/core/system.h"

enum {
    LINUX_SOCK_SEQPACKET = 5,
    CHILD_STACK_SIZE = 8192,
    STREAM_COUNT = 3,
    EXEC_FAILED = 127,
    SIGNAL_MASK = 0x7F, /* of a status from wait */
};

/* The two children share the collector's memory, and report through this. */
static struct {
    Bool is_detached;
    Int ends[2]; /* the collector's, and the server's */
    Word error;
    Int status;
} launch;

static Word go_between; /* its pid, until it is reaped */
static HChar *program;

void server_process_init(void)
{
    HChar collector[VKI_PATH_MAX] = "";
    VG_(readlink)("/proc/self/exe", collector, sizeof collector - 1);
    program = text_format("%s/vgprof", VG_(dirname)(collector));
    const Word error = core_check_access(program, CORE_MAY_EXECUTE);
    if (error) {
        VG_(fmsg)
        ("vgprof: cannot run %s: %s. Install vgprof again.\n", program, core_error_text(error));
        VG_(exit)(2);
    }
}

const HChar *server_process_program(void)
{
    return program;
}

static Word become_server(void *context)
{
    static const HChar *const arguments[] = {"vgprof", "symbolize", "--serve", NULL};
    static const HChar *const no_environment[] = {NULL};
    (void)context;
    launch.error =
        core_syscall(__NR_execve, (UWord)program, (UWord)arguments, (UWord)no_environment, 0);
    return EXEC_FAILED;
}

/* A process that execs signals its parent when it ends, whatever it was created with. So this one,
 * which sends no signal, stands between. If it ends at once, the server is an orphan. */
static Word stand_between(void *context)
{
    static UChar stack[CHILD_STACK_SIZE] __attribute__((aligned(16)));
    static const vki_sigaction_toK_t default_action;
    (void)context;
    core_syscall(__NR_rt_sigaction, VKI_SIGCHLD, (UWord)&default_action, 0, sizeof(vki_sigset_t));
    /* A kernel before 5.9 cannot close a range, and the socket must not outlive the collector. */
    VG_(close)(launch.ends[0]);
    for (UInt fd = 0; fd < STREAM_COUNT; fd++)
        core_syscall(__NR_dup3, launch.ends[1], fd, 0, 0);
    core_syscall(__NR_close_range, STREAM_COUNT, ~0U, 0, 0);
    const Word pid = core_vfork(become_server, NULL, stack + sizeof stack, VKI_SIGCHLD);
    if (pid < 0)
        launch.error = pid;
    else if (!launch.is_detached || launch.error)
        core_syscall(__NR_wait4, pid, (UWord)&launch.status, 0, 0);
    return 0;
}

static void wait_for_go_between(void)
{
    while (go_between > 0 && core_syscall(__NR_wait4, go_between, 0, __VKI_WALL, 0) == -VKI_EINTR)
        continue;
    go_between = 0;
}

static Word start_go_between(void)
{
    static UChar stack[CHILD_STACK_SIZE] __attribute__((aligned(16)));
    /* A subreaper would adopt the orphan. */
    Int is_subreaper = 0;
    if (launch.is_detached)
        core_syscall(__NR_prctl, VKI_PR_GET_CHILD_SUBREAPER, (UWord)&is_subreaper, 0, 0);
    if (is_subreaper)
        core_syscall(__NR_prctl, VKI_PR_SET_CHILD_SUBREAPER, 0, 0, 0);
    const Word result = go_between = core_clone(stand_between, NULL, stack + sizeof stack);
    if (launch.is_detached)
        wait_for_go_between();
    if (is_subreaper)
        core_syscall(__NR_prctl, VKI_PR_SET_CHILD_SUBREAPER, 1, 0, 0);
    return result;
}

Int server_process_start(Bool is_detached)
{
    launch.is_detached = is_detached;
    launch.status = 0;
    launch.error =
        core_syscall(__NR_socketpair, VKI_AF_UNIX, LINUX_SOCK_SEQPACKET, 0, (UWord)launch.ends);
    if (launch.error)
        return -1;
    launch.ends[0] = core_hide_descriptor(launch.ends[0]);
    const Word result = start_go_between();
    VG_(close)(launch.ends[1]);
    if (result >= 0)
        return launch.ends[0];
    VG_(close)(launch.ends[0]);
    launch.error = result;
    return -1;
}

void server_process_reap(void)
{
    wait_for_go_between();
    if (launch.error)
        VG_(umsg)("vgprof: cannot run %s: %s\n", program, core_error_text(launch.error));
    else if (launch.status & SIGNAL_MASK)
        VG_(umsg)("vgprof: the symbolizer was killed by signal %d\n", launch.status & SIGNAL_MASK);
    launch.error = launch.status = 0;
}
