/* Shows how the live bytes of sites and types changed: over a run, and from dump to dump. */
#ifndef VGPROF_CLI_GROWTH_H
#define VGPROF_CLI_GROWTH_H

#include "cli/view.h"
#include "formats/members.h"

/* A line of characters for each of a process's `top` largest sites, and then types. */
void growth_print_layers(const View *view, uint32_t process, uint32_t top, FILE *stream);

/* Adds the member "split" to the record of a process. */
void growth_describe_layers(json_object *record, const View *view, uint32_t process);

/* The sites whose live bytes keep growing. Prints nothing if no process has enough dumps. */
void growth_print_sites(const View *view, bool is_filtered, uint32_t top, FILE *stream);

/* Adds the member "growing". */
void growth_describe_sites(json_object *head, const View *view);

#endif
