#include "tool/control/output.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_options.h>
#include <pub_tool_vkiscnums.h>
#include <pub_tool_xarray.h>

#include "tool/base/options.h"
#include "tool/base/text.h"
#include "tool/core/exec.h"
#include "tool/core/system.h"

#define OPTION "--vgprof-out-file"

enum { LINUX_CLOCK_REALTIME_COARSE = 5 }; /* the clock that files are stamped by */

/* The pattern is resolved at once, since later the folder and environment may differ. */
static OutputRun run;
static Long birth_us; /* of this process */
static Long execs;

static void add_character(XArray *text, HChar character)
{
    VG_(addToXA)(text, &character);
}

static void add_escaped(XArray *pattern, const HChar *text)
{
    for (; *text; text++) {
        if (*text == '%')
            add_character(pattern, '%');
        add_character(pattern, *text);
    }
}

static const HChar *next_pid_mark(const HChar *pattern)
{
    while (*pattern && !VG_STREQN(2, pattern, "%p"))
        pattern += VG_STREQN(2, pattern, "%%") ? 2 : 1;
    return pattern;
}

/* The core expands the pieces between the %p's; a slash keeps it from taking them for relative. */
static const HChar *resolve(const HChar *pattern)
{
    XArray *const result = VG_(newXA)(VG_(malloc), "vgprof.output", VG_(free), sizeof(HChar));
    for (const HChar *start = pattern;; start = next_pid_mark(start) + 2) {
        const Int length = (Int)(next_pid_mark(start) - start);
        const Bool is_first = start == pattern;
        HChar *const piece = text_format("%s%s", is_first && length ? "" : "/", start);
        piece[length + !(is_first && length)] = '\0';
        HChar *const expanded = VG_(expand_file_name)(OPTION, piece);
        if (is_first && !length)
            add_escaped(result, VG_(get_startup_wd)());
        add_escaped(result, expanded + !is_first);
        VG_(free)(expanded);
        VG_(free)(piece);
        if (!start[length])
            break;
        VG_(addBytesToXA)(result, "%p", 2);
    }
    add_character(result, '\0');
    return VG_(indexXA)(result, 0);
}

static Word check_writable(const HChar *path)
{
    struct vg_stat status;
    const Bool exists = !sr_isError(VG_(stat)(path, &status));
    if (exists && VKI_S_ISDIR(status.mode))
        return -VKI_EISDIR;
    const Word result = core_check_access(path, CORE_MAY_WRITE);
    if (result != -VKI_ENOENT && (result < 0 || (exists && !VKI_S_ISREG(status.mode))))
        return result;
    /* Asking for permission is not enough: root has it even where nothing can be created. */
    HChar *const trial = text_format("%s/.vgprof-%d", VG_(dirname)(path), VG_(getpid)());
    const Word fd = core_create_file(trial);
    if (fd >= 0) {
        VG_(close)((Int)fd);
        VG_(unlink)(trial);
    }
    VG_(free)(trial);
    return fd >= 0 || fd == -VKI_EEXIST ? 0 : fd;
}

/* Callgrind does so at its start, even if all its dumps go to other files. */
static void leave_empty_file(void)
{
    HChar *const path = VG_(expand_file_name)(OPTION, run.pattern);
    const Int fd = VG_(fd_open)(path, VKI_O_WRONLY | VKI_O_CREAT | VKI_O_TRUNC | VKI_O_NONBLOCK,
                                VKI_S_IRUSR | VKI_S_IWUSR);
    if (fd >= 0)
        VG_(close)(fd);
    VG_(free)(path);
}

static Long next_number(const HChar **text)
{
    HChar *end = NULL;
    const Long number = VG_(strtoll10)(*text, &end);
    *text = *end ? end + 1 : end;
    return number;
}

static void start_process(void)
{
    struct vki_timeval now;
    VG_(gettimeofday)(&now, NULL);
    birth_us = now.tv_sec * 1000000 + now.tv_usec;
    execs = 0;
}

void output_start_child(void)
{
    start_process();
    if (options.is_as_callgrind && *next_pid_mark(run.pattern))
        leave_empty_file();
}

void output_init(const HChar *pattern, const HChar *lineage)
{
    const HChar *const folder = VG_(tmpdir)();
    run.temporary_folder = text_format("%s/%s", folder[0] == '/' ? "" : VG_(get_startup_wd)(),
                                       folder + (folder[0] == '/'));
    start_process();
    if (lineage) {
        run.first_pid = next_number(&lineage);
        run.start_ns = next_number(&lineage);
        birth_us = next_number(&lineage);
        execs = next_number(&lineage);
        run.pattern = lineage;
    } else {
        struct vki_timespec time;
        core_syscall(__NR_clock_gettime, LINUX_CLOCK_REALTIME_COARSE, (UWord)&time, 0, 0);
        run.first_pid = VG_(getpid)();
        run.start_ns = time.tv_sec * 1000000000 + time.tv_nsec;
        VG_(free)(VG_(expand_file_name)(OPTION, pattern)); /* for its errors */
        run.pattern = resolve(pattern);
    }
    HChar *const path = VG_(expand_file_name)(OPTION, run.pattern);
    const Word error = lineage ? 0 : check_writable(path);
    if (error) {
        VG_(fmsg)("vgprof: cannot write the profile %s: %s\n", path, core_error_text(error));
        VG_(exit)(options.is_as_callgrind ? 1 : 2);
    }
    if (options.is_as_callgrind)
        leave_empty_file();
    VG_(free)(path);
}

OutputRun output_run(void)
{
    return run;
}

Bool output_is_first_process(void)
{
    return VG_(getpid)() == run.first_pid;
}

ULong output_identity(void)
{
    return birth_us * 1000 + execs % 1000;
}

HChar *output_path(DumpKind kind, UInt part)
{
    HChar process[16] = "";
    HChar dump[32] = "";
    if (!output_is_first_process() && !*next_pid_mark(run.pattern) && !options.is_as_callgrind)
        VG_(sprintf)(process, ".%d", VG_(getpid)());
    if (dump_is_interim(kind) && !options.combines_dumps)
        VG_(sprintf)(dump, ".%u", part);
    else if (kind == DUMP_BEFORE_EXEC && core_next_program().is_followed && !options.combines_dumps)
        VG_(sprintf)(dump, ".exec%lld", execs + 1);

    HChar *const base = VG_(expand_file_name)(OPTION, run.pattern);
    HChar *const path = text_format("%s%s%s", base, process, dump);
    VG_(free)(base);
    return path;
}

void output_hand_down(void)
{
    options_hand_down(text_format(OPTIONS_LINEAGE "=%lld,%lld,%lld,%lld,%s", run.first_pid,
                                  run.start_ns, birth_us, execs + 1, run.pattern));
}
