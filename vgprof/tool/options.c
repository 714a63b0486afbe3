#include "tool/options.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_options.h>

#include "tool/output.h"

enum { DEFAULT_BUDGET_MB = 128, GREATEST_BUDGET_MB = 448 };

Options options = {.out_file = "vgprof.out.%p", .budget_mb = DEFAULT_BUDGET_MB};

static Bool read_heap_option(const HChar *argument)
{
    const HChar *pattern = NULL;
    if (VG_STR_CLO(argument, "--alloc-fn", pattern))
        *VECTOR_REACH(&options.alloc_fns, const HChar *, options.alloc_fns.count) = pattern;
    return pattern || VG_BOOL_CLO(argument, "--access", options.counts_accesses);
}

Bool options_read(const HChar *argument)
{
    return VG_STR_CLO(argument, "--vgprof-out-file", options.out_file) ||
           VG_STR_CLO(argument, OUTPUT_LINEAGE_OPTION, options.lineage) ||
           read_heap_option(argument) ||
           VG_BINT_CLO(argument, "--tree-memory", options.budget_mb, 1, GREATEST_BUDGET_MB);
}

void options_print_usage(void)
{
    VG_(printf)
    ("    --vgprof-out-file=<file>  where the profile goes; %%p is the process id, and\n"
     "                              %%q{VAR} an environment variable [vgprof.out.%%p]\n"
     "    --access=no|yes           count the bytes read and written in heap blocks [no]\n"
     "    --alloc-fn=<pattern>      charge what this function allocates or frees to its\n"
     "                              caller; * and ? are wildcards; may be repeated\n"
     "    --tree-memory=<MB>        memory for the call tree; past it, finished parts\n"
     "                              wait on disk, and no count is lost [%d]\n",
     DEFAULT_BUDGET_MB);
}

void options_print_debug_usage(void)
{
    VG_(printf)("    (none)\n");
}
