#include "tool/control/output.h"

#include <pub_tool_clientstate.h>
#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_options.h>
#include <pub_tool_vkiscnums.h>
#include <pub_tool_xarray.h>

#include "tool/base/text.h"
#include "tool/core/exec.h"
#include "tool/core/system.h"

#define OPTION "--vgprof-out-file"

enum {
    LINUX_W_OK = 2,
    LINUX_CLOCK_REALTIME_COARSE = 5, /* the clock that files are stamped by */
};

/* Absolute, and with only %p and %% left in it: later the folder and environment may differ. */
static const HChar *resolved_pattern;
static const HChar *folder;
static Long first_pid;
static Long start_ns;
static Long exec_pid; /* the process that `execs` counts for */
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
    const Word result = core_syscall(__NR_access, (UWord)path, LINUX_W_OK, 0, 0);
    if (result != -VKI_ENOENT && (result < 0 || (exists && !VKI_S_ISREG(status.mode))))
        return result;
    /* Asking for permission is not enough: root has it even where nothing can be created. */
    HChar *const trial = text_format("%s/.vgprof-%d", folder, VG_(getpid)());
    const Word fd = core_syscall(__NR_open, (UWord)trial, VKI_O_WRONLY | VKI_O_CREAT | VKI_O_EXCL,
                                 VKI_S_IRUSR, 0);
    if (fd >= 0) {
        VG_(close)((Int)fd);
        VG_(unlink)(trial);
    }
    VG_(free)(trial);
    return fd >= 0 || fd == -VKI_EEXIST ? 0 : fd;
}

static Long next_number(const HChar **text)
{
    HChar *end = NULL;
    const Long number = VG_(strtoll10)(*text, &end);
    *text = *end ? end + 1 : end;
    return number;
}

void output_init(const HChar *pattern, const HChar *lineage)
{
    exec_pid = VG_(getpid)();
    if (lineage) {
        first_pid = next_number(&lineage);
        start_ns = next_number(&lineage);
        execs = next_number(&lineage);
        resolved_pattern = lineage;
    } else {
        struct vki_timespec time;
        core_syscall(__NR_clock_gettime, LINUX_CLOCK_REALTIME_COARSE, (UWord)&time, 0, 0);
        first_pid = exec_pid;
        start_ns = time.tv_sec * 1000000000 + time.tv_nsec;
        VG_(free)(VG_(expand_file_name)(OPTION, pattern)); /* for its errors */
        resolved_pattern = resolve(pattern);
    }
    HChar *const path = VG_(expand_file_name)(OPTION, resolved_pattern);
    folder = VG_(strdup)("vgprof.output", VG_(dirname)(path));
    const Word error = lineage ? 0 : check_writable(path);
    if (error) {
        VG_(fmsg)("vgprof: cannot write the profile %s: %s\n", path, core_error_text(error));
        VG_(exit)(2);
    }
    VG_(free)(path);
}

const HChar *output_folder(void)
{
    return folder;
}

static Long exec_count(void)
{
    return VG_(getpid)() == exec_pid ? execs : 0;
}

static Bool is_of_this_run(const HChar *path)
{
    struct vg_stat status;
    return !sr_isError(VG_(stat)(path, &status)) && VKI_S_ISREG(status.mode) &&
           (Long)(status.mtime * 1000000000 + status.mtime_nsec) > start_ns;
}

/* The symbolizer has other descriptors than the program. Takes over `path`. */
static HChar *name_for_others(HChar *path)
{
    static const struct {
        const HChar *own;
        const HChar *in_proc;
    } names[] = {
        {"/dev/stdout", "fd/1"}, {"/dev/stderr", "fd/2"}, {"/dev/fd/", "fd/"}, {"/proc/self/", ""}};
    for (UInt i = 0; i < sizeof names / sizeof *names; i++) {
        const SizeT length = VG_(strlen)(names[i].own);
        if (!VG_STREQN(length, path, names[i].own))
            continue;
        HChar *const name =
            text_format("/proc/%d/%s%s", VG_(getpid)(), names[i].in_proc, path + length);
        VG_(free)(path);
        return name;
    }
    return path;
}

HChar *output_path(DumpKind kind, UInt part)
{
    const Bool is_first = VG_(getpid)() == first_pid;
    HChar *const base = name_for_others(VG_(expand_file_name)(OPTION, resolved_pattern));
    /* A device or a pipe takes every dump as it comes. */
    struct vg_stat status;
    if (!sr_isError(VG_(stat)(base, &status)) && !VKI_S_ISREG(status.mode))
        return base;

    HChar process[16] = "";
    HChar dump[32] = "";
    if (!is_first && !*next_pid_mark(resolved_pattern))
        VG_(sprintf)(process, ".%d", VG_(getpid)());
    if (kind == DUMP_INTERIM)
        VG_(sprintf)(dump, ".%u", part);
    else if (kind == DUMP_BEFORE_EXEC && core_traces_children())
        VG_(sprintf)(dump, ".exec%lld", exec_count() + 1);

    HChar *path = text_format("%s%s%s", base, process, dump);
    for (UInt twin = 2; (!is_first || dump[0]) && is_of_this_run(path); twin++) {
        VG_(free)(path);
        path = text_format("%s%s%s-%u", base, process, dump, twin);
    }
    VG_(free)(base);
    return path;
}

void output_hand_down(void)
{
    const HChar *const option = text_format(OUTPUT_LINEAGE_OPTION "=%lld,%lld,%lld,%s", first_pid,
                                            start_ns, exec_count() + 1, resolved_pattern);
    const Word count = VG_(sizeXA)(VG_(args_for_valgrind));
    const HChar *const last = *(const HChar **)VG_(indexXA)(VG_(args_for_valgrind), count - 1);
    if (VG_STREQN(sizeof OUTPUT_LINEAGE_OPTION - 1, last, OUTPUT_LINEAGE_OPTION))
        VG_(dropTailXA)(VG_(args_for_valgrind), 1);
    VG_(addToXA)(VG_(args_for_valgrind), &option);
}
