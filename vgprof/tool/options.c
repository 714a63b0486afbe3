#include "tool/options.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_options.h>

#include "tool/output.h"

enum { DEFAULT_BUDGET_MB = 128, GREATEST_BUDGET_MB = 448 };

Options options = {.out_file = "vgprof.out.%p", .budget_mb = DEFAULT_BUDGET_MB};

Bool options_read(const HChar *argument)
{
    return VG_STR_CLO(argument, "--vgprof-out-file", options.out_file) ||
           VG_STR_CLO(argument, OUTPUT_LINEAGE_OPTION, options.lineage) ||
           VG_BINT_CLO(argument, "--tree-memory", options.budget_mb, 1, GREATEST_BUDGET_MB);
}

void options_print_usage(void)
{
    VG_(printf)
    ("    --vgprof-out-file=<file>  where the profile goes; %%p is the process id, and\n"
     "                              %%q{VAR} an environment variable [vgprof.out.%%p]\n"
     "    --tree-memory=<MB>        memory for the call tree; past it, finished parts\n"
     "                              wait on disk, and no count is lost [%d]\n",
     DEFAULT_BUDGET_MB);
}

void options_print_debug_usage(void)
{
    VG_(printf)("    (none)\n");
}
