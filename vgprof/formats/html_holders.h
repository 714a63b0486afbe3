/* What keeps the live blocks alive, for each moment at which any were:
 *
 *     [{title, bytes, omitted, rows: [{depth, name, remark, bytes, blocks, type, site, more}]}]
 *
 * The moment that readers most likely mean is first. The rows are those of holder_tree.h, with what
 * they hold. Those of blocks have the mentions `type` and `site`, and `more` if they have other
 * sites too. A large tree keeps the rows that hold most, and counts the others in `omitted`. */
#ifndef VGPROF_FORMATS_HTML_HOLDERS_H
#define VGPROF_FORMATS_HTML_HOLDERS_H

#include "formats/html_mentions.h"

json_object *html_describe_holders(const HtmlNaming *naming);

#endif
