#include "tool/control/following.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_mallocfree.h>

#include "tool/code/elf_file.h"
#include "tool/core/exec.h"
#include "tool/core/memory.h"
#include "tool/core/system.h"

extern const Elf64_Ehdr collector_header __asm__("__executable_start");

/* The kernel's limits on scripts. */
enum { FIRST_LINE_SIZE = 256, INTERPRETER_DEPTH = 4 };

/* Valgrind keeps the command line and the like in temporary files. */
enum { LINUX_RLIMIT_FSIZE = 1, LEAST_FILE_SIZE = 1 << 16 };

static Addr next_environment;

void following_expect_exec(Addr environment)
{
    next_environment = environment;
}

/* ---- The program ---- */

/* These map their shadow memory over Valgrind's addresses. */
static Bool has_sanitizer(const HChar *path)
{
    ElfFile file;
    if (elf_open(&file, path) != ELF_OPENED)
        return False;
    const Elf64_Shdr *const section = elf_find_section(&file, ".dynstr");
    HChar *const names = elf_read_section(&file, section);
    Bool is_found = False;
    for (const HChar *name = names; name && name < names + section->sh_size;
         name += VG_(strlen)(name) + 1)
        is_found |= VG_STREQ(name, "__asan_init") || VG_STREQ(name, "__tsan_init") ||
                    VG_STREQ(name, "__msan_init");
    VG_(free)(names);
    elf_close(&file);
    return is_found;
}

static const HChar *find_obstacle_in_file(const HChar *path, UInt depth)
{
    if (core_is_privileged_program(path))
        return "Valgrind cannot run a setuid or privileged program.";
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
    if (is_foreign)
        return "vgprof cannot run a 32-bit program, or one for another processor.";
    return has_sanitizer(path) ? "Valgrind cannot run a program with a sanitizer." : NULL;
}

/* ---- Its surroundings ---- */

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
    struct vki_rlimit file_size;
    VG_(getrlimit)(LINUX_RLIMIT_FSIZE, &file_size);
    return file_size.rlim_cur >= LEAST_FILE_SIZE &&
           VG_(readlink)("/proc/self/exe", collector, sizeof collector - 1) > 0 &&
           !core_check_access(collector, CORE_MAY_EXECUTE) && core_launcher() &&
           !core_check_access(core_launcher(), CORE_MAY_EXECUTE) &&
           !core_check_access(next_temporary_folder(), CORE_MAY_WRITE);
}

const HChar *following_find_obstacle(const HChar *path)
{
    if (core_has_seccomp_filter())
        return "Valgrind cannot start under a seccomp filter.";
    if (core_check_access(path, CORE_MAY_EXECUTE))
        return NULL; /* the exec fails, as most do in a search of PATH */
    if (!can_start_valgrind())
        return "Valgrind needs its own files, /proc and a temporary folder, and one was out of "
               "reach.";
    return find_obstacle_in_file(path, 0);
}
