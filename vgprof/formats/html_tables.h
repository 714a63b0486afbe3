/* The page's tables of functions, sites and types, as JSON:
 *
 *     [{title, ofHeap, omitted,
 *       rows: [{name, full, place, type, self, inclusive, calls, inlined, before}]}]
 *
 * `self` and `inclusive` are by event, and `before` has the baseline's figures. A figure that is
 * left out is 0, and one that is null is unknown. A long table keeps the rows that are among the
 * largest in some column, or changed the most, and counts the others in `omitted`. */
#ifndef VGPROF_FORMATS_HTML_TABLES_H
#define VGPROF_FORMATS_HTML_TABLES_H

#include <json.h>

#include "formats/flame_graph.h"

/* A profile with stacks, and its functions' names. */
typedef struct {
    const Profile *profile; /* NULL for the baseline of a page that has none */
    char **short_names;
    char **full_names;
} HtmlSide;

void html_side_init(HtmlSide *side, const Profile *profile);
void html_side_clear(HtmlSide *side);

/* `events` are those of STACK_AFTER that are shown. The baseline has them too. */
json_object *html_describe_tables(const HtmlSide sides[STACK_SIDES], EventSet events);

/* Adds `name`, and `full` if that differs. */
void html_add_names(json_object *entry, const char *name, const char *full);

/* Adds `place`: the file's base name and the line, or else the object's base name, if known. */
void html_add_place(json_object *entry, const Profile *profile, ProfileLocation location,
                    uint32_t object);

#endif
