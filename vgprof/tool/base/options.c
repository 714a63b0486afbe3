#include "config.h"

#include "tool/base/options.h"

#include <pub_tool_clientstate.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_options.h>
#include <pub_tool_xarray.h>

#include "record/serve.h"
#include "tool/base/cache_options.h"
#include "tool/base/limit.h"

enum { DEFAULT_BUDGET_MB = 128, GREATEST_BUDGET_MB = 448 };
enum { DEFAULT_LINE_BUDGET_MB = 64, GREATEST_LINE_BUDGET_MB = 192 };

#define GREATEST_COUNT 1000000000000000LL

Options options = {.out_file = "vgprof.out.%p",
                   .budget_mb = DEFAULT_BUDGET_MB,
                   .line_budget_mb = DEFAULT_LINE_BUDGET_MB,
                   .counts_repetitions_by_vector = True,
                   .uses_fast_codegen = HAVE_FAST_CODEGEN,
                   .caches = {[RECORD_I1] = {32 << 10, 8, 64},
                              [RECORD_D1] = {32 << 10, 8, 64},
                              [RECORD_LL] = {8 << 20, 16, 64}},
                   .is_enabled_at_start = True,
                   .collects_at_start = True,
                   .compresses_strings = True,
                   .compresses_positions = True,
                   .server_socket = -1,
                   .soft_address_limit = -1,
                   .hard_address_limit = -1};

static Bool read_scripting_option(const HChar *argument)
{
    /* As in callgrind, a later --collect-atstart overrides this. */
    if (VG_STREQN(sizeof "--toggle-collect", argument, "--toggle-collect="))
        options.collects_at_start = False;
    return VG_STR_CLO(argument, "--callgrind-out-file", options.out_file) ||
           VG_BOOL_CLO(argument, "--instr-atstart", options.is_enabled_at_start) ||
           VG_BOOL_CLO(argument, "--collect-atstart", options.collects_at_start) ||
           VG_BINT_CLO(argument, "--dump-every", options.dump_every, 0, GREATEST_COUNT) ||
           VG_BOOL_CLO(argument, "--separate-threads", options.separates_threads) ||
           VG_BOOL_CLO(argument, "--compress-strings", options.compresses_strings) ||
           VG_BOOL_CLO(argument, "--compress-pos", options.compresses_positions);
}

static Bool read_trace_option(const HChar *argument)
{
    enum { CALLS = 1, HEAP = 2 };
    UInt events = 0;
    if (VG_USET_CLO(argument, "--trace", "calls,heap", events)) {
        options.traces_calls = (events & CALLS) != 0;
        options.traces_heap = (events & HEAP) != 0;
        return True;
    }
    return VG_BINT_CLO(argument, "--trace-depth", options.trace_depth, 1, GREATEST_COUNT) ||
           VG_BINT_CLO(argument, "--trace-min-duration", options.trace_least_duration, 0,
                       GREATEST_COUNT);
}

static Bool read_heap_option(const HChar *argument)
{
    const HChar *pattern = NULL;
    if (VG_STR_CLO(argument, "--alloc-fn", pattern))
        *VECTOR_REACH(&options.alloc_fns, const HChar *, options.alloc_fns.count) = pattern;
    return pattern || VG_BOOL_CLO(argument, "--access", options.counts_accesses) ||
           VG_BOOL_CLO(argument, "--holders", options.finds_holders) ||
           VG_BOOL_CLO(argument, "--stacks", options.measures_stacks);
}

/* In callgrind, the shape of a cache switches the simulation on. */
static Bool read_cache_option(const HChar *argument)
{
    if (!cache_options_read(argument, options.caches))
        return False;
    options.simulates_caches |= options.is_as_callgrind;
    return True;
}

static Bool read_machine_option(const HChar *argument)
{
    return VG_BOOL_CLO(argument, "--cache-sim", options.simulates_caches) ||
           VG_BOOL_CLO(argument, "--simulate-cache", options.simulates_caches) ||
           VG_BOOL_CLO(argument, "--branch-sim", options.simulates_branches) ||
           VG_BOOL_CLO(argument, "--dump-instr", options.counts_by_instruction) ||
           VG_BOOL_CLO(argument, "--collect-jumps", options.counts_jumps) ||
           VG_BOOL_CLO(argument, "--trace-jump", options.counts_jumps) ||
           read_cache_option(argument);
}

static Bool read_handed_down_option(const HChar *argument)
{
    return VG_STR_CLO(argument, OPTIONS_LINEAGE, options.lineage) ||
           VG_STR_CLO(argument, OPTIONS_INHERITANCE, options.inheritance) ||
           VG_STR_CLO(argument, OPTIONS_PROGRAM_NAME, options.program_name) ||
           VG_INT_CLO(argument, SERVE_SOCKET_OPTION, options.server_socket) ||
           VG_INT_CLO(argument, OPTIONS_SOFT_ADDRESS_LIMIT, options.soft_address_limit) ||
           VG_INT_CLO(argument, OPTIONS_HARD_ADDRESS_LIMIT, options.hard_address_limit);
}

void options_hand_down(const HChar *option)
{
    const SizeT name_size = VG_(strcspn)(option, "=") + 1;
    for (Word i = VG_(sizeXA)(VG_(args_for_valgrind)); i-- > VG_(args_for_valgrind_noexecpass);)
        if (VG_STREQN(name_size, *(const HChar **)VG_(indexXA)(VG_(args_for_valgrind), i), option))
            VG_(removeIndexXA)(VG_(args_for_valgrind), i);
    VG_(addToXA)(VG_(args_for_valgrind), &option);
}

static Bool read_translation_option(const HChar *argument)
{
    if (!HAVE_FAST_CODEGEN && VG_STREQ(argument, "--codegen=fast"))
        VG_(fmsg_bad_option)(argument, "On %s there is only --codegen=vex.\n", ARCH_NAME);
    return VG_XACT_CLO(argument, "--rep-cost=vector", options.counts_repetitions_by_vector, True) ||
           VG_XACT_CLO(argument, "--rep-cost=iteration", options.counts_repetitions_by_vector,
                       False) ||
           VG_XACT_CLO(argument, "--codegen=fast", options.uses_fast_codegen, True) ||
           VG_XACT_CLO(argument, "--codegen=vex", options.uses_fast_codegen, False);
}

Bool options_read(const HChar *argument)
{
    return VG_STR_CLO(argument, "--vgprof-out-file", options.out_file) ||
           read_handed_down_option(argument) ||
           VG_BINT_CLO(argument, "--tree-memory", options.budget_mb, 1, GREATEST_BUDGET_MB) ||
           VG_BINT_CLO(argument, "--line-memory", options.line_budget_mb, 0,
                       GREATEST_LINE_BUDGET_MB) ||
           read_heap_option(argument) || read_scripting_option(argument) ||
           read_trace_option(argument) || read_translation_option(argument) ||
           read_machine_option(argument) || limit_read_option(argument);
}

void options_print_usage(void)
{
    VG_(printf)
    ("    --vgprof-out-file=<file>  where the profile goes; %%p is the process id, and\n"
     "                              %%q{VAR} an environment variable [vgprof.out.%%p]\n"
     "    --access=no|yes           count the bytes read and written in heap blocks [no]\n"
     "    --holders=no|yes          follow pointers, to find lost blocks and what holds\n"
     "                              the others [no]\n"
     "    --stacks=no|yes           measure how deep each stack gets, and where [no]\n"
     "    --alloc-fn=<pattern>      charge what this function allocates or frees to its\n"
     "                              caller; * and ? are wildcards; may be repeated\n"
     "    --rep-cost=vector|iteration  a `rep` instruction counts 1, plus 1 for each\n"
     "                              32 bytes; or 1 for each element, as in callgrind [vector]\n"
     "    --codegen=fast|vex        vgprof's own code generator, or Valgrind's; the\n"
     "                              profile is the same [%s]\n"
     "    --tree-memory=<MB>        memory for the call tree; past it, finished parts\n"
     "                              wait on disk, and no count is lost [%d]\n"
     "    --line-memory=<MB>        memory for counting each stack's lines; past it,\n"
     "                              a function's stacks are counted together [%d]\n",
     HAVE_FAST_CODEGEN ? "fast" : "vex", DEFAULT_BUDGET_MB, DEFAULT_LINE_BUDGET_MB);
    VG_(printf)
    ("\n  caches, branches and machine code, as in callgrind:\n"
     "    --cache-sim=no|yes        count accesses and cache misses [no]\n"
     "    --I1=<bytes>,<ways>,<line>  the first-level cache of code [32768,8,64]\n"
     "    --D1=<bytes>,<ways>,<line>  the first-level cache of data [32768,8,64]\n"
     "    --LL=<bytes>,<ways>,<line>  the last-level cache [8388608,16,64]\n"
     "    --branch-sim=no|yes       count branches and mispredictions [no]\n"
     "    --dump-instr=no|yes       keep the costs of each instruction [no]\n"
     "    --collect-jumps=no|yes    count the jumps within functions [no]\n");
    VG_(printf)
    ("\n  what is counted, and when it is written; a <function> may have * and ?:\n"
     "    --instr-atstart=yes|no    count from the start, or wait to be started [yes]\n"
     "    --toggle-collect=<function>  count only inside it, and in the threads and\n"
     "                              processes that it starts\n"
     "    --collect-atstart=yes|no  how a thread counts before any toggle\n"
     "                              [yes; no after --toggle-collect]\n"
     "    --dump-before=<function>  write a profile when it is entered\n"
     "    --dump-after=<function>   write a profile when it ends\n"
     "    --zero-before=<function>  forget the counts so far when it is entered\n"
     "    --dump-every=<number>     write a profile after each so many instructions\n"
     "    --separate-threads=no|yes  write a file for each thread [no]\n"
     "    --compress-strings=yes|no  spell each name only once in a profile [yes]\n"
     "    --compress-pos=yes|no     write relative line numbers [yes]\n"
     "    --callgrind-out-file=<file>  the same as --vgprof-out-file\n"
     "\n  a trace of events in order, for `vgprof trace`:\n"
     "    --trace=calls,heap        write one or both beside the profile [none]\n"
     "    --trace-region=<function>  only inside this function or named region\n"
     "    --trace-depth=<number>    only so many levels of calls\n"
     "    --trace-min-duration=<number>  only calls of at least so many instructions\n");
}

void options_print_debug_usage(void)
{
    VG_(printf)("    --lower-limits=<number>   lower each of the collector's limits to this\n");
}
