/* The collector's command line. */
#ifndef VGPROF_TOOL_OPTIONS_H
#define VGPROF_TOOL_OPTIONS_H

#include <pub_tool_basics.h>

typedef struct {
    const HChar *out_file;
    const HChar *lineage; /* see output.h */
    Long budget_mb;
} Options;

extern Options options;

/* Tells whether the argument is one of the collector's. */
Bool options_read(const HChar *argument);

void options_print_usage(void);
void options_print_debug_usage(void);

#endif
