/* The flame graphs of a lens, one for each event:
 *
 *     [{threshold, boxes}]
 *
 * `boxes` is packed, and has these numbers for each box, callers first and the widest first: its
 * depth, its row, its site, its cost, and in a comparison its cost before. A heap stack ends in a
 * box whose row is a type, and only those have a site. A box with row 0 is the whole, or else the
 * sum of the stacks that cost less than `threshold`; their number takes the place of the site. */
#ifndef VGPROF_FORMATS_HTML_GRAPHS_H
#define VGPROF_FORMATS_HTML_GRAPHS_H

#include "formats/html_lens.h"

/* Prunes the stacks below `share` of the total, and those that would make the page slow. */
json_object *html_describe_graphs(HtmlLens *lens, double share);

#endif
