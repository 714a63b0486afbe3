/* The layouts of the types that the code used most, by the keys of their rows:
 *
 *     {KEY: {size, padding, neverRead,
 *            fields: [{name, offset, size, reads, writes, costs, isNeverRead, site}]}}
 *
 * See data_use.h. `costs` is by the name of an event. A field with no fixed place has no `offset`
 * or `size`. `site` mentions the line that used the field most, if any did. */
#ifndef VGPROF_FORMATS_HTML_FIELDS_H
#define VGPROF_FORMATS_HTML_FIELDS_H

#include "formats/html_mentions.h"

json_object *html_describe_fields(const HtmlNaming *naming);

#endif
