#include "tool/companion.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_vkiscnums.h>

#include "tool/core.h"
#include "tool/text.h"

enum {
    LINUX_X_OK = 1,
    LINUX_CLOSE_RANGE = 436,
    LINUX_F_DUPFD_CLOEXEC = 1030,
    LIMIT_COUNT = 16,
    CHILD_STACK_SIZE = 8192,
    STREAM_COUNT = 3,
    EXEC_FAILED = 127,
};

typedef struct {
    const HChar *const *arguments;
    Int streams[STREAM_COUNT];
    Word error; /* minus the error number, if it did not start */
    Int status;
} Job;

static HChar *program;
static struct vki_rlimit first_limits[LIMIT_COUNT];
static Word first_umask;

void companion_init(void)
{
    HChar collector[VKI_PATH_MAX] = "";
    VG_(readlink)("/proc/self/exe", collector, sizeof collector - 1);
    program = text_format("%s/vgprof", VG_(dirname)(collector));
    const Word error = core_syscall(__NR_access, (UWord)program, LINUX_X_OK, 0, 0);
    if (error) {
        VG_(fmsg)
        ("vgprof: cannot run %s: %s. Install vgprof again.\n", program, core_error_text(error));
        VG_(exit)(2);
    }
    for (UInt i = 0; i < LIMIT_COUNT; i++)
        core_syscall(__NR_getrlimit, i, (UWord)&first_limits[i], 0, 0);
    first_umask = core_syscall(__NR_umask, 0, 0, 0, 0);
    core_syscall(__NR_umask, first_umask, 0, 0, 0);
}

/* ---- In the children, which share the collector's memory ---- */

static void restore_limit(UInt resource)
{
    struct vki_rlimit limit;
    if (core_syscall(__NR_setrlimit, resource, (UWord)&first_limits[resource], 0, 0) == 0 ||
        core_syscall(__NR_getrlimit, resource, (UWord)&limit, 0, 0) != 0)
        return;
    limit.rlim_cur = limit.rlim_max;
    core_syscall(__NR_setrlimit, resource, (UWord)&limit, 0, 0);
}

static Word become_companion(void *context)
{
    static const HChar *const no_environment[] = {NULL};
    static const vki_sigset_t no_signals;
    Job *const job = context;
    for (UInt fd = 0; fd < STREAM_COUNT; fd++)
        core_syscall(__NR_dup2, job->streams[fd], fd, 0, 0);
    core_syscall(LINUX_CLOSE_RANGE, STREAM_COUNT, ~0U, 0, 0);
    core_syscall(__NR_chdir, (UWord) "/", 0, 0, 0);
    core_syscall(__NR_umask, first_umask, 0, 0, 0);
    core_syscall(__NR_rt_sigprocmask, VKI_SIG_SETMASK, (UWord)&no_signals, 0, sizeof no_signals);
    job->error =
        core_syscall(__NR_execve, (UWord)program, (UWord)job->arguments, (UWord)no_environment, 0);
    return EXEC_FAILED;
}

/* A process that execs signals its parent when it ends, whatever it was created with. So this one,
 * which sends no signal, stands between. */
static Word run_and_wait(void *context)
{
    static UChar stack[CHILD_STACK_SIZE] __attribute__((aligned(16)));
    static const vki_sigaction_toK_t default_action;
    Job *const job = context;
    for (UInt signal = 1; signal <= _VKI_NSIG; signal++)
        core_syscall(__NR_rt_sigaction, signal, (UWord)&default_action, 0, sizeof(vki_sigset_t));
    for (UInt resource = 0; resource < LIMIT_COUNT; resource++)
        restore_limit(resource);
    const Word pid = core_vfork(become_companion, job, stack + sizeof stack, VKI_SIGCHLD);
    if (pid < 0)
        job->error = pid;
    else
        core_syscall(__NR_wait4, pid, (UWord)&job->status, 0, 0);
    return 0;
}

/* ---- In the collector ---- */

/* A file in memory. It is kept clear of the standard streams, which the program may have closed. */
static Int new_stream(void)
{
    const Word fd = core_syscall(__NR_memfd_create, (UWord) "vgprof", 0, 0, 0);
    const Word moved = core_syscall(__NR_fcntl, fd, LINUX_F_DUPFD_CLOEXEC, STREAM_COUNT, 0);
    VG_(close)((Int)fd);
    return (Int)moved;
}

static void relay(Int fd)
{
    struct vg_stat status;
    if (VG_(fstat)(fd, &status) != 0 || !status.size)
        return;
    HChar *const text = VG_(calloc)("vgprof.companion", 1, status.size + 1);
    core_syscall(__NR_pread64, fd, (UWord)text, status.size, 0);
    VG_(umsg)("%s", text);
    VG_(free)(text);
}

static void run(Job *job, Bool shows_output)
{
    static UChar stack[CHILD_STACK_SIZE] __attribute__((aligned(16)));
    for (UInt fd = 0; fd < STREAM_COUNT; fd++)
        job->streams[fd] = new_stream();
    const Word pid = core_vfork(run_and_wait, job, stack + sizeof stack, 0);
    if (pid < 0)
        job->error = pid;
    else
        core_syscall(__NR_wait4, pid, 0, __VKI_WALL, 0);
    if (shows_output)
        relay(job->streams[1]);
    relay(job->streams[2]);
    for (UInt fd = 0; fd < STREAM_COUNT; fd++)
        VG_(close)(job->streams[fd]);
}

void companion_symbolize(const HChar *raw_path, Bool shows_summary)
{
    const HChar *const arguments[] = {"vgprof", "symbolize", raw_path, NULL};
    Job job = {.arguments = arguments, .status = VKI_SIGKILL};
    run(&job, shows_summary);
    if (!job.error && !job.status)
        return;
    const Int signal = job.status & 0x7F;
    if (job.error)
        VG_(umsg)("vgprof: cannot run %s: %s\n", program, core_error_text(job.error));
    else if (signal)
        VG_(umsg)("vgprof: the symbolizer was killed by signal %d\n", signal);
    HChar *const quoted_program = text_quote_for_shell(program);
    HChar *const quoted_path = text_quote_for_shell(raw_path);
    VG_(umsg)
    ("vgprof: no profile yet, but the raw record is kept. To finish it, run:\n"
     "  %s symbolize %s\n",
     quoted_program, quoted_path);
    VG_(free)(quoted_program);
    VG_(free)(quoted_path);
}
