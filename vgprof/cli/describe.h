/* A profile and its rows as JSON objects, which also make the rows of CSV. */
#ifndef VGPROF_CLI_DESCRIBE_H
#define VGPROF_CLI_DESCRIBE_H

#include "cli/records.h"
#include "cli/view.h"

/* An object with "totals" and "notes". */
json_object *describe_view(const View *view);
/* All that is known of a row. */
json_object *describe_row(const View *view, const Grouping *grouping, const GroupRow *row);
/* Writes the first `top` rows as JSON or CSV. Takes over `head`. */
void describe_print_rows(const View *view, const Grouping *grouping, uint32_t top, bool is_csv,
                         json_object *head);

#endif
