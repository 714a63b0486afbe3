/* How the parts of the page that are in no lens refer to a site or type:
 *
 *     {key, name, place}
 *
 * The page makes a link of such a *mention* if the lens in use has a row with that key. */
#ifndef VGPROF_FORMATS_HTML_MENTIONS_H
#define VGPROF_FORMATS_HTML_MENTIONS_H

#include "formats/html_lens.h"
#include "profile/stacks.h"

typedef struct {
    const Profile *profile;
    const HtmlFiles *files;
    char *const *names; /* the short ones, by function */
} HtmlNaming;

/* What tells a row from all others, in both lenses: a filter keeps the ids that it is made of. `id`
 * is a type, and `place` a function or site; the other is zeros. Free with g_free. */
char *html_make_key(HtmlTable table, StackSide side, uint32_t id, StackPlace place);

json_object *html_mention_site(const HtmlNaming *naming, StackPlace site);
json_object *html_mention_type(const HtmlNaming *naming, uint32_t type);

#endif
