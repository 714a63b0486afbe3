#include "tool/control/companion.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_vkiscnums.h>

#include "record/serve.h"
#include "tool/base/text.h"
#include "tool/base/vector.h"
#include "tool/core/system.h"

enum {
    LINUX_X_OK = 1,
    LINUX_SOCK_STREAM = 1,
    LINUX_MSG_NOSIGNAL = 0x4000,
    LINUX_CLOSE_RANGE = 436,
    LINUX_SHUT_WR = 1,
    LINUX_SHUT_RDWR = 2,
    LIMIT_COUNT = 16,
    CHILD_STACK_SIZE = 8192,
    STREAM_COUNT = 3,
    EXEC_FAILED = 127,
};

typedef struct {
    Word pid; /* of the process that waits for it; 0 if it is not running */
    Word user;
    Bool lasts; /* beyond one request, so a Ctrl-C meant for the program must not reach it */
    Int socket; /* the only descriptor, since the core sets few aside */
    Int other_end;
    Word error; /* minus the error number, if it did not start */
    Int status;
} Job;

static Job job;
static FileForm file_form;
static HChar *program;
static struct vki_rlimit first_limits[LIMIT_COUNT];
static Word first_umask;

void companion_init(FileForm form)
{
    file_form = form;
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
    const HChar *const arguments[] = {
        "vgprof",
        "symbolize",
        "--serve",
        file_form.separates_threads ? "--separate-threads=yes" : "--separate-threads=no",
        file_form.compresses_strings ? "--compress-strings=yes" : "--compress-strings=no",
        file_form.compresses_positions ? "--compress-pos=yes" : "--compress-pos=no",
        NULL,
    };
    (void)context;
    core_syscall(__NR_umask, first_umask, 0, 0, 0);
    core_syscall(__NR_rt_sigprocmask, VKI_SIG_SETMASK, (UWord)&no_signals, 0, sizeof no_signals);
    job.error =
        core_syscall(__NR_execve, (UWord)program, (UWord)arguments, (UWord)no_environment, 0);
    return EXEC_FAILED;
}

/* A process that execs signals its parent when it ends, whatever it was created with. So this one,
 * which sends no signal, stands between. */
static Word run_and_wait(void *context)
{
    static UChar stack[CHILD_STACK_SIZE] __attribute__((aligned(16)));
    static const vki_sigaction_toK_t default_action;
    (void)context;
    if (job.lasts)
        core_syscall(__NR_setsid, 0, 0, 0, 0);
    for (UInt signal = 1; signal <= _VKI_NSIG; signal++)
        core_syscall(__NR_rt_sigaction, signal, (UWord)&default_action, 0, sizeof(vki_sigset_t));
    for (UInt resource = 0; resource < LIMIT_COUNT; resource++)
        restore_limit(resource);
    for (UInt fd = 0; fd < STREAM_COUNT; fd++)
        core_syscall(__NR_dup2, job.other_end, fd, 0, 0);
    /* A kernel before 5.9 cannot close a range, and the socket must not outlive the collector. */
    core_syscall(__NR_close, job.socket, 0, 0, 0);
    core_syscall(LINUX_CLOSE_RANGE, STREAM_COUNT, ~0U, 0, 0);
    core_syscall(__NR_chdir, (UWord) "/", 0, 0, 0);
    const Word pid = core_vfork(become_companion, NULL, stack + sizeof stack, VKI_SIGCHLD);
    if (pid < 0)
        job.error = pid;
    else
        core_syscall(__NR_wait4, pid, (UWord)&job.status, 0, 0);
    return 0;
}

/* ---- In the collector ---- */

static void start(Bool lasts)
{
    static UChar stack[CHILD_STACK_SIZE] __attribute__((aligned(16)));
    job = (Job){.user = VG_(geteuid)(), .lasts = lasts, .status = VKI_SIGKILL};
    Int ends[2] = {0};
    job.error = core_syscall(__NR_socketpair, VKI_AF_UNIX, LINUX_SOCK_STREAM, 0, (UWord)ends);
    if (job.error)
        return;
    job.socket = core_hide_descriptor(ends[0]);
    job.other_end = ends[1];
    job.pid = core_clone(run_and_wait, NULL, stack + sizeof stack);
    VG_(close)(job.other_end);
    if (job.pid < 0) {
        job.error = job.pid;
        companion_forget();
    }
}

void companion_start_early(void)
{
    if (!job.pid)
        start(True);
}

void companion_forget(void)
{
    if (job.pid)
        VG_(close)(job.socket);
    job.pid = 0;
}

/* A child that was forked behind the collector's back may hold the socket too. */
static void stop(void)
{
    if (job.pid) {
        core_syscall(__NR_shutdown, job.socket, LINUX_SHUT_RDWR, 0, 0);
        while (core_syscall(__NR_wait4, job.pid, 0, __VKI_WALL, 0) == -VKI_EINTR)
            continue;
    }
    companion_forget();
}

static Bool has_ended(void)
{
    return core_syscall(__NR_wait4, job.pid, 0, __VKI_WALL | VKI_WNOHANG, 0) == job.pid;
}

/* A failure shows in the answer. */
static void send_all(const HChar *bytes, SizeT size)
{
    for (Word count = 0; size; bytes += count, size -= count) {
        count = core_syscall(__NR_sendto, job.socket, (UWord)bytes, size, LINUX_MSG_NOSIGNAL);
        if (count == -VKI_EINTR)
            count = 0;
        if (count < 0) {
            core_syscall(__NR_shutdown, job.socket, LINUX_SHUT_WR, 0, 0);
            return;
        }
    }
}

/* Reads up to an answer's end, or until the companion is gone. Tells which. */
static Bool receive(HChar **text)
{
    enum { PIECE = 4096 };
    static Vector answer; /* HChar */
    for (UInt size = 0;;) {
        HChar *const rest = VECTOR_REACH(&answer, HChar, size + PIECE) - PIECE;
        const Word count = core_syscall(__NR_read, job.socket, (UWord)rest, PIECE, 0);
        *text = answer.items;
        rest[VG_MAX(count, 0)] = '\0';
        if (count != -VKI_EINTR && (count <= 0 || !rest[count - 1]))
            return count > 0;
        size += VG_MAX(count, 0);
    }
}

/* The answer is valid until the next call. If there is none, says why and returns NULL. */
static HChar *ask(ServeRequest request, const HChar *text, Bool is_last)
{
    /* A program that has given up its rights must not keep them through the companion. */
    if (job.pid && (job.user != VG_(geteuid)() || has_ended()))
        stop();
    if (!job.pid)
        start(!is_last);
    HChar *const message = text_format("%c%s", request, text);
    HChar *answer = NULL;
    if (job.pid)
        send_all(message, VG_(strlen)(message) + 1);
    const Bool has_answered = job.pid && receive(&answer);
    if (has_answered && is_last)
        stop();
    VG_(free)(message);
    if (has_answered)
        return answer;
    if (answer && *answer)
        VG_(umsg)("%s", answer);
    stop();
    const Int signal = job.status & 0x7F;
    if (job.error)
        VG_(umsg)("vgprof: cannot run %s: %s\n", program, core_error_text(job.error));
    else if (signal)
        VG_(umsg)("vgprof: the symbolizer was killed by signal %d\n", signal);
    return NULL;
}

Bool companion_symbolize(const HChar *raw_path, Bool shows_summary, Bool is_last)
{
    HChar *const answer =
        ask(shows_summary ? SERVE_SYMBOLIZE_AND_SUM_UP : SERVE_SYMBOLIZE, raw_path, is_last);
    if (answer && *answer) {
        HChar *const last = answer + VG_(strlen)(answer) - 1;
        const Bool has_succeeded = *last == SERVE_SUCCESS;
        *last = '\0';
        if (*answer)
            VG_(umsg)("%s", answer);
        if (has_succeeded)
            return True;
    }
    /* See recorder.c: a record that no disk took ends with this process. */
    if (VG_STREQN(sizeof "/proc", raw_path, "/proc/")) {
        VG_(umsg)("vgprof: no profile, and no disk could keep the raw record\n");
        return False;
    }
    HChar *const quoted_program = text_quote_for_shell(program);
    HChar *const quoted_path = text_quote_for_shell(raw_path);
    VG_(umsg)
    ("vgprof: no profile yet, but the raw record is kept. To finish it, run:\n"
     "  %s symbolize %s\n",
     quoted_program, quoted_path);
    VG_(free)(quoted_program);
    VG_(free)(quoted_path);
    return False;
}

/* Without the names, the run would count the wrong things. */
HChar *companion_spell(const HChar *symbol)
{
    const HChar *const answer = ask(SERVE_SPELL, symbol, False);
    if (!answer) {
        VG_(fmsg)("vgprof: cannot match the patterns, since names cannot be demangled\n");
        VG_(exit)(2);
    }
    return text_format("%s", answer);
}
