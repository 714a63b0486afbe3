/* The rows of a lens:
 *
 *     rows     {ROW: {table, key, name, full, place, kind, links, lines, before, FIGURES}}
 *     omitted  for each table, how many of its rows are left out
 *
 * `key` is the same in both lenses. `full` is there if it differs from `name`. A site also has
 * `function`, the row of its function, and `types`, the rows of its types, most bytes first.
 *
 * FIGURES are `self`, and for a function `inclusive`, `calls` (null if unknown), `inlined` and
 * `inexact`; a type has `sharesCalls` if some of its allocIr is untyped. A row that a profile lacks
 * has none. `before` has those of the baseline.
 *
 * A long table has the rows that are kept already, and those that are among the largest in some
 * column, or changed the most. */
#ifndef VGPROF_FORMATS_HTML_ROWS_H
#define VGPROF_FORMATS_HTML_ROWS_H

#include "formats/html_lens.h"

/* Adds those two members to `entry`. `files` is by side. */
void html_add_rows(json_object *entry, HtmlLens *lens, HtmlFiles *const files[STACK_SIDES]);

#endif
