#include "config.h"

#include "formats/html_fields.h"

#include "formats/members.h"
#include "profile/data_use.h"

/* No more types are added once the page has this many fields. */
enum { FIELD_LIMIT = 5000 };

static void describe_field(json_object *entry, const HtmlNaming *naming, const FieldUse *use)
{
    const ProfileField *field = &naming->profile->fields.at[use->id];
    members_put_text(entry, "name", data_use_name_field(field));
    if (data_use_has_offset(field)) {
        members_put_number(entry, "offset", field->offset);
        members_put_number(entry, "size", field->size);
    }
    members_put_number(entry, "reads", use->use.reads);
    members_put_number(entry, "writes", use->use.writes);
    members_put_flag(entry, "isNeverRead", use->is_never_read);
    json_object *costs = json_object_new_object();
    for (int index = 0; index < DATA_EVENTS; index++)
        members_put_number(costs, data_use_event_names[index], use->use.costs[index]);
    members_put(entry, "costs", costs);
    if (use->sites->len)
        members_put(entry, "site",
                    html_mention_site(naming, g_array_index(use->sites, SiteUse, 0).site));
}

json_object *html_describe_fields(const HtmlNaming *naming)
{
    json_object *layouts = json_object_new_object();
    if (!data_use_events(naming->profile) || data_use_unknown_events(naming->profile))
        return layouts;
    uint32_t misses = 0;
    while (!g_str_equal(data_use_event_names[misses], "D1mr"))
        misses++;
    g_autoptr(GArray) types = data_use_list_types(naming->profile, misses);
    for (uint32_t i = 0, count = 0; i < types->len && count < FIELD_LIMIT; i++) {
        const TypeUse *type = &g_array_index(types, TypeUse, i);
        if (!type->size)
            continue;
        json_object *layout = json_object_new_object();
        members_put_number(layout, "size", type->size);
        members_put_number(layout, "padding", type->padding);
        members_put_number(layout, "neverRead", type->never_read);
        json_object *fields = members_put_array(layout, "fields");
        for (uint32_t index = 0; index < type->fields->len; index++, count++)
            describe_field(members_append_object(fields), naming,
                           &g_array_index(type->fields, FieldUse, index));
        g_autofree char *key = html_make_key(HTML_TYPES, STACK_AFTER, type->type, (StackPlace){0});
        json_object_object_add(layouts, key, layout);
    }
    return layouts;
}
