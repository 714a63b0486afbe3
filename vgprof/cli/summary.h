/* The first screen: where a run's instructions and memory went, and whose lines are to blame. */
#ifndef VGPROF_CLI_SUMMARY_H
#define VGPROF_CLI_SUMMARY_H

#include "cli/view.h"

/* The profile has stacks. */
void summary_print(const View *view, FILE *stream);

/* Only its lines of totals: instructions, the allocator, each heap, collections and mappings. Small
 * mappings have a line only if `is_of_heap`. */
void summary_print_totals(const View *view, bool is_of_heap, FILE *stream);

#endif
