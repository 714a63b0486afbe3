#include "tool/core/exec.h"

#include <pub_tool_clientstate.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_xarray.h>

#include <elf.h>

#include "tool/core/fatal_signal.h"
#include "tool/core/memory.h"
#include "tool/core/system.h"
#include "tool/core/wrap.h"

WRAP("vgPlain_", void, nuke_all_threads_except, (ThreadId, Int));
WRAP("vgPlain_", Bool, should_we_trace_this_child, (const HChar *, const HChar **));

extern Bool VG_(clo_trace_children);
extern const HChar *VG_(name_of_launcher);
extern Int VG_(check_executable)(Bool *, const HChar *, Bool);
extern const Elf64_Ehdr collector_header __asm__("__executable_start");

/* The core's VgSchedReturnCode. */
enum { REASON_THREAD_ENDS = 1, REASON_FATAL_SIGNAL = 3 };

/* The kernel's limits on scripts. */
enum { FIRST_LINE_SIZE = 256, INTERPRETER_DEPTH = 4 };

static void (*before_exec)(void);
static Addr next_environment;
static NextProgram next;
static Bool has_seccomp_filter;

void core_expect_exec(Addr environment)
{
    next_environment = environment;
}

void core_call_before_exec(void (*callback)(void))
{
    before_exec = callback;
}

NextProgram core_next_program(void)
{
    return next;
}

void core_note_seccomp_filter(void)
{
    has_seccomp_filter = True;
}

Bool core_has_seccomp_filter(void)
{
    return has_seccomp_filter;
}

/* ---- What the core cannot run ---- */

static const HChar *find_obstacle_in_file(const HChar *path, UInt depth)
{
    Bool is_privileged = False;
    if (VG_(check_executable)(&is_privileged, path, False))
        return is_privileged ? "Valgrind cannot run a setuid or privileged program." : NULL;
    const HChar *const name = VG_(basename)(path);
    if (VG_STREQ(name, "valgrind") || VG_STREQ(name, "valgrind.bin"))
        return "Valgrind cannot run itself.";

    union {
        Elf64_Ehdr header;
        HChar text[FIRST_LINE_SIZE];
    } start = {.text = ""};
    const Int fd = VG_(fd_open)(path, VKI_O_RDONLY | VKI_O_NONBLOCK, 0);
    VG_(read)(fd, start.text, sizeof start.text - 1);
    VG_(close)(fd);
    if (VG_STREQN(2, start.text, "#!") && depth < INTERPRETER_DEPTH) {
        HChar *const interpreter = start.text + 2 + VG_(strspn)(start.text + 2, " \t");
        interpreter[VG_(strcspn)(interpreter, " \t\n")] = '\0';
        return find_obstacle_in_file(interpreter, depth + 1);
    }
    const Bool is_foreign = VG_STREQN(SELFMAG, start.text, ELFMAG) &&
                            (start.header.e_ident[EI_CLASS] != collector_header.e_ident[EI_CLASS] ||
                             start.header.e_machine != collector_header.e_machine);
    return is_foreign ? "vgprof cannot run a 32-bit program, or one for another processor." : NULL;
}

/* As VG_(tmpdir) will find it in the next program. */
static const HChar *next_temporary_folder(void)
{
    static HChar variable[VKI_PATH_MAX];
    for (const Addr *entry = (const Addr *)next_environment;
         core_can_read((Addr)entry, sizeof *entry) && *entry; entry++) {
        variable[core_copy_text(variable, *entry, sizeof variable - 1)] = '\0';
        if (VG_STREQN(sizeof "TMPDIR", variable, "TMPDIR=") && variable[sizeof "TMPDIR"])
            return variable + sizeof "TMPDIR";
    }
    return "/tmp";
}

static Bool can_start_valgrind(void)
{
    HChar collector[VKI_PATH_MAX] = "";
    return VG_(readlink)("/proc/self/exe", collector, sizeof collector - 1) > 0 &&
           !core_check_access(collector, CORE_MAY_EXECUTE) && VG_(name_of_launcher) &&
           !core_check_access(VG_(name_of_launcher), CORE_MAY_EXECUTE) &&
           !core_check_access(next_temporary_folder(), CORE_MAY_WRITE);
}

static const HChar *find_obstacle(const HChar *path)
{
    if (has_seccomp_filter)
        return "Valgrind cannot start under a seccomp filter.";
    if (core_check_access(path, CORE_MAY_EXECUTE))
        return NULL; /* the exec fails, as most do in a search of PATH */
    if (!can_start_valgrind())
        return "Valgrind needs its own files, /proc and a temporary folder, and one was out of "
               "reach.";
    return find_obstacle_in_file(path, 0);
}

/* ---- The exec ---- */

Bool wrapped_should_we_trace_this_child(const HChar *path, const HChar **arguments)
{
    const Bool is_wanted = real_should_we_trace_this_child(path, arguments);
    next.path = path;
    next.name = arguments && core_can_read((Addr)arguments[0], 1) ? arguments[0] : NULL;
    next.obstacle = is_wanted                 ? find_obstacle(path)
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
        before_exec();
    if (reason == REASON_FATAL_SIGNAL)
        core_note_signal_was_fatal();
    real_nuke_all_threads_except(survivor, reason);
}
