/* The collector's command line. */
#ifndef VGPROF_TOOL_OPTIONS_H
#define VGPROF_TOOL_OPTIONS_H

#include <pub_tool_basics.h>

#include "tool/vector.h"

typedef struct {
    const HChar *out_file;
    const HChar *lineage; /* see output.h */
    Long budget_mb;
    Vector alloc_fns; /* const HChar * */
    Bool counts_accesses;
} Options;

extern Options options;

/* Tells whether the argument is one of the collector's. */
Bool options_read(const HChar *argument);

void options_print_usage(void);
void options_print_debug_usage(void);

#endif
