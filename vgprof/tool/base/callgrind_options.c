#include "tool/base/callgrind_options.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>

typedef struct {
    const HChar *name;
    const HChar *harmless_value; /* or NULL */
    const HChar *reason;
} Lack;

static const HChar basic_caches[] = "it has only the basic model of --cache-sim=yes";
static const HChar no_events[] = "it counts instructions, calls and the heap";
static const HChar by_line[] = "it counts by source line, and with --dump-instr=yes by instruction";
static const HChar whole_stacks[] = "it always keeps whole stacks, which `vgprof tree` shows";
static const HChar real_calls[] =
    "it shows the calls that happened; `vgprof report` can filter them";

static const Lack lacks[] = {
    {"--simulate-wb", "no", basic_caches},
    {"--simulate-hwpref", "no", basic_caches},
    {"--simulate-sectors", "no", basic_caches},
    {"--cacheuse", "no", basic_caches},
    {"--collect-systime", "no", no_events},
    {"--collect-bus", "no", no_events},
    {"--collect-alloc", NULL, "it always counts allocations"},
    {"--dump-line", "yes", by_line},
    {"--dump-bb", "no", by_line},
    {"--dump-bbs", "no", by_line},
    {"--dump-every-bb", "0", "use --dump-every=<instructions>"},
    {"--combine-dumps", "no", "each dump is a file, and `vgprof merge` adds them up"},
    {"--separate-callers", "0", whole_stacks},
    {"--separate-recs", NULL, whole_stacks},
    {"--mangle-names", NULL, whole_stacks},
    {"--compress-mangled", "no", whole_stacks},
    {"--skip-plt", "yes", "a PLT entry is always part of its caller"},
    {"--skip-direct-rec", NULL, real_calls},
    {"--pop-on-jump", "no", real_calls},
    {"--fn-skip", NULL, real_calls},
    {"--fn-group", NULL, real_calls},
    {"--ct-verbose", "0", "it has no such log"},
    {"--ct-vstart", NULL, "it has no such log"},
};

Bool callgrind_options_read(const HChar *argument)
{
    for (const Lack *lack = lacks; lack < lacks + sizeof lacks / sizeof *lacks; lack++) {
        const SizeT length = VG_(strlen)(lack->name);
        if (!VG_STREQN(length, argument, lack->name))
            continue;
        /* Some take a number as part of their name. */
        const HChar *const rest = argument + length;
        if (*rest && *rest != '=' && !VG_(isdigit)(*rest))
            continue;
        if (*rest != '=' || !lack->harmless_value || !VG_STREQ(rest + 1, lack->harmless_value))
            VG_(fmsg_bad_option)
        (argument, "This is an option of callgrind that vgprof lacks: %s.\n", lack->reason);
        return True;
    }
    return False;
}
