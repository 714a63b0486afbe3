/* Shows the memory around the heap: mappings and stacks. */
#ifndef VGPROF_CLI_FOOTPRINT_H
#define VGPROF_CLI_FOOTPRINT_H

#include "cli/view.h"
#include "formats/members.h"

/* The totals, with labels that wide. Unless `is_wanted`, small mappings get no line. */
void footprint_print(const View *view, bool is_wanted, int label_width, FILE *stream);

/* At most `top` of the lines that map memory outside the heap. Unless `is_wanted`, it lists them
 * only if they have most of the memory. */
void footprint_print_mappers(const View *view, bool is_wanted, uint32_t top, FILE *stream);

/* Adds the member "mappings". */
void footprint_describe(json_object *head, const View *view);

#endif
