/* The collector's command line. */
#ifndef VGPROF_TOOL_OPTIONS_H
#define VGPROF_TOOL_OPTIONS_H

#include <pub_tool_basics.h>

#include "record/record.h"
#include "record/serve.h"
#include "tool/base/vector.h"

/* What a collector tells the one of the program that it execs. */
#define OPTIONS_LINEAGE "--vgprof-lineage"
#define OPTIONS_INHERITANCE "--vgprof-inheritance"
#define OPTIONS_PROGRAM_NAME "--vgprof-program-name"
#define OPTIONS_SOFT_ADDRESS_LIMIT "--vgprof-soft-address-limit"
#define OPTIONS_HARD_ADDRESS_LIMIT "--vgprof-hard-address-limit"

typedef struct {
    const HChar *out_file;
    const HChar *lineage;      /* see output.h */
    const HChar *program_name; /* see exec.h */
    Long server_socket;        /* or -1 */
    Long soft_address_limit;   /* see address_limit.h */
    Long hard_address_limit;
    Long budget_mb;
    Long line_budget_mb;
    Vector alloc_fns; /* const HChar * */
    Bool counts_accesses;
    Bool finds_holders;
    Bool measures_stacks;
    Bool counts_repetitions_by_vector;
    Bool uses_fast_codegen;

    Bool simulates_caches;
    Bool simulates_branches;
    Bool counts_by_instruction;
    Bool counts_jumps;
    RecordCache caches[RECORD_CACHE_LEVELS];

    const HChar *inheritance; /* see script.c */
    Bool is_enabled_at_start;
    Bool collects_at_start;
    Long dump_every;
    Bool separates_threads;
    Bool compresses_strings;
    Bool compresses_positions;

    /* See callgrind_options.h. */
    Bool is_as_callgrind;
    Bool omits_lines;
    Bool combines_dumps;
    Bool shows_plt;
    Bool counts_atomics;
    ServeTimeUnit time_unit;
    Long dump_every_blocks;
    Vector reshaping; /* const HChar *: the options that the symbolizer applies */

    Bool traces_calls;
    Bool traces_heap;
    Long trace_depth; /* 0 for no limit */
    Long trace_least_duration;
} Options;

extern Options options;

/* Whether the run has events that follow from what instructions do. */
static inline Bool options_simulate(void)
{
    return options.simulates_caches || options.simulates_branches || options.counts_atomics;
}

static inline Bool options_count_blocks(void)
{
    return options.is_as_callgrind || options.dump_every_blocks;
}

/* Tells whether the argument is one of the collector's, other than those of pattern.h. */
Bool options_read(const HChar *argument);

/* Gives the program that is about to be exec'd this `--name=value`, in place of an earlier one. */
void options_hand_down(const HChar *option);

void options_print_usage(void);
void options_print_debug_usage(void);

#endif
