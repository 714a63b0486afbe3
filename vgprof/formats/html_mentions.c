#include "config.h"

#include "formats/html_mentions.h"

#include "formats/members.h"
#include "profile/short_name.h"

char *html_make_key(HtmlTable table, StackSide side, uint32_t id, StackPlace place)
{
    const char letter = (side == STACK_AFTER ? "fst" : "FST")[table];
    if (table == HTML_SITES && !id)
        return g_strdup_printf("%c%u-%u", letter, place.function, place.location);
    return g_strdup_printf("%c%u", letter, id ? id : place.function);
}

json_object *html_mention_site(const HtmlNaming *naming, StackPlace site)
{
    const Profile *profile = naming->profile;
    g_autofree char *key = html_make_key(HTML_SITES, STACK_AFTER, 0, site);
    g_autofree char *place =
        html_files_name_place(naming->files, profile->locations.at[site.location], 0);
    json_object *mention = json_object_new_object();
    members_put_text(mention, "key", key);
    members_put_text(mention, "name",
                     site.function ? naming->names[site.function] : STACK_NONE_NAME);
    members_put_text(mention, "place", place);
    return mention;
}

json_object *html_mention_type(const HtmlNaming *naming, uint32_t type)
{
    g_autofree char *key = html_make_key(HTML_TYPES, STACK_AFTER, type, (StackPlace){0});
    g_autofree char *name =
        short_name_of_type(type ? naming->profile->types.at[type] : GROUP_UNTYPED);
    json_object *mention = json_object_new_object();
    members_put_text(mention, "key", key);
    members_put_text(mention, "name", name);
    return mention;
}
