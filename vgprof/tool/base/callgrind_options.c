#include "tool/base/callgrind_options.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_options.h>

#include "tool/base/options.h"

#define SEPARATE_CALLERS "--separate-callers"

enum { MOST_CALLERS = 1000 };

typedef struct {
    const HChar *name;
    const HChar *harmless_value; /* or NULL */
    const HChar *reason;
} Lack;

static const HChar basic_caches[] = "it has only the basic model of --cache-sim=yes";
static const HChar by_line[] = "it counts by source line, and with --dump-instr=yes by instruction";
static const HChar one_level[] = "all levels of a recursion are one function";
static const HChar plain_names[] = "a function's callers are always spelled out in its name";
static const HChar real_calls[] =
    "it shows the calls that happened; `vgprof report` can filter them";

static const Lack lacks[] = {
    {"--simulate-wb", "no", basic_caches},
    {"--simulate-hwpref", "no", basic_caches},
    {"--simulate-sectors", "no", basic_caches},
    {"--cacheuse", "no", basic_caches},
    {"--collect-alloc", "no", "it always counts allocations"},
    {"--dump-bb", "no", by_line},
    {"--dump-bbs", "no", by_line},
    {"--separate-recs", "1", one_level},
    {"--mangle-names", "yes", plain_names},
    {"--compress-mangled", "no", plain_names},
    {"--skip-direct-rec", "yes", one_level},
    {"--pop-on-jump", "no", real_calls},
    {"--fn-group", NULL, real_calls},
    {"--ct-verbose", "0", "it has no such log"},
    {"--cycle-estimation", "no", "the table of cycles is part of CodSpeed's Valgrind"},
    {"--ct-vstart", NULL, "it has no such log"},
};

static Bool read_lacking_option(const HChar *argument)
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
        /* In callgrind, any option of the model switches it on. */
        options.simulates_caches |= options.is_as_callgrind && lack->reason == basic_caches;
        return True;
    }
    return False;
}

static Bool is_callers_of_function(const HChar *argument)
{
    if (!VG_STREQN(sizeof SEPARATE_CALLERS - 1, argument, SEPARATE_CALLERS))
        return False;
    const HChar *const number = argument + sizeof SEPARATE_CALLERS - 1;
    const SizeT digits = VG_(strspn)(number, "0123456789");
    if (!digits || number[digits] != '=')
        return False;
    if (VG_(strtoull10)(number, NULL) > MOST_CALLERS)
        VG_(fmsg_bad_option)(argument, "A name can have at most %d callers.\n", MOST_CALLERS);
    return True;
}

static Bool read_reshaping_option(const HChar *argument)
{
    const HChar *name = NULL;
    Long callers = 0;
    if (!VG_STR_CLO(argument, "--fn-skip", name) && !VG_STR_CLO(argument, "--obj-skip", name) &&
        !VG_BINT_CLO(argument, SEPARATE_CALLERS, callers, 0, MOST_CALLERS) &&
        !is_callers_of_function(argument))
        return False;
    (void)name, (void)callers;
    *VECTOR_REACH(&options.reshaping, const HChar *, options.reshaping.count) = argument;
    return True;
}

static Bool read_time_option(const HChar *argument)
{
    return VG_XACT_CLO(argument, "--collect-systime=no", options.time_unit, SERVE_NO_TIME) ||
           VG_XACT_CLO(argument, "--collect-systime=yes", options.time_unit, SERVE_MSEC) ||
           VG_XACT_CLO(argument, "--collect-systime=msec", options.time_unit, SERVE_MSEC) ||
           VG_XACT_CLO(argument, "--collect-systime=usec", options.time_unit, SERVE_USEC) ||
           VG_XACT_CLO(argument, "--collect-systime=nsec", options.time_unit, SERVE_NSEC);
}

static Bool read_negated_option(const HChar *argument)
{
    return VG_XACT_CLO(argument, "--dump-line=yes", options.omits_lines, False) ||
           VG_XACT_CLO(argument, "--dump-line=no", options.omits_lines, True) ||
           VG_XACT_CLO(argument, "--skip-plt=yes", options.shows_plt, False) ||
           VG_XACT_CLO(argument, "--skip-plt=no", options.shows_plt, True);
}

Bool callgrind_options_read(const HChar *argument)
{
    return VG_STREQ(argument, SERVE_AS_CALLGRIND_OPTION) ||
           VG_BOOL_CLO(argument, "--combine-dumps", options.combines_dumps) ||
           VG_BOOL_CLO(argument, "--collect-bus", options.counts_atomics) ||
           VG_BINT_CLO(argument, "--dump-every-bb", options.dump_every_blocks, 0, 1LL << 62) ||
           read_negated_option(argument) || read_time_option(argument) ||
           read_reshaping_option(argument) || read_lacking_option(argument);
}

void callgrind_options_print_usage(void)
{
    VG_(printf)
    ("\n  more of callgrind's options:\n"
     "    --collect-systime=no|yes|msec|usec|nsec  count and time system calls [no]\n"
     "    --collect-bus=no|yes      count atomic instructions [no]\n"
     "    --combine-dumps=no|yes    write all dumps of a process to one file [no]\n"
     "    --dump-every-bb=<number>  write a profile after about so many basic blocks\n"
     "    --dump-line=yes|no        write line numbers beside addresses [yes]\n"
     "    --skip-plt=yes|no         count a PLT entry as part of its caller [yes]\n"
     "    --fn-skip=<function>      show it as part of its caller\n"
     "    --obj-skip=<path>         the same for all the functions of an object\n"
     "    --separate-callers=<number>  show a function once for each chain of so\n"
     "                              many callers [0]\n"
     "    --separate-callers<number>=<function>  the same for one function\n");
}
