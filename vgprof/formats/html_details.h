/* What the page shows of a selected row. Both lists are packed, and count every stack.
 *
 *     links  [role, row, FIGURES, FIGURES before]...   FIGURES: calls or null, is inlined, costs
 *     lines  [file, line, own costs, inclusive costs]...
 *
 * Role 0 is a caller, and role 1 a callee; see neighbours.h. A site's callees are its types, and a
 * type's callers are its sites. In the events of data, the callers and lines of both
 * are the code that used the data. Row 0 calls the first frames. In a comparison, the lines are
 * those of the later profile.
 *
 * A large profile keeps the links and lines that have the largest share of some event. */
#ifndef VGPROF_FORMATS_HTML_DETAILS_H
#define VGPROF_FORMATS_HTML_DETAILS_H

#include "formats/html_lens.h"

/* Sets the `links` and `lines` of the rows, and keeps the rows and lines that those name. */
void html_add_details(HtmlLens *lens, HtmlFiles *files);

#endif
