/* The collector's command line. */
#ifndef VGPROF_TOOL_OPTIONS_H
#define VGPROF_TOOL_OPTIONS_H

#include <pub_tool_basics.h>

#include "tool/base/vector.h"
#include "tool/control/companion.h"

#define OPTIONS_INHERITANCE "--vgprof-inheritance"

typedef struct {
    const HChar *out_file;
    const HChar *lineage; /* see output.h */
    Long budget_mb;
    Vector alloc_fns; /* const HChar * */
    Bool counts_accesses;

    const HChar *inheritance; /* see script.c */
    Bool is_enabled_at_start;
    Bool collects_at_start;
    Long dump_every;
    FileForm file_form;

    Bool traces_calls;
    Bool traces_heap;
    Long trace_depth; /* 0 for no limit */
    Long trace_least_duration;
} Options;

extern Options options;

/* Tells whether the argument is one of the collector's. */
Bool options_read(const HChar *argument);

void options_print_usage(void);
void options_print_debug_usage(void);

#endif
