#include "config.h"

#include "formats/html_holders.h"

#include "formats/members.h"
#include "profile/holder_tree.h"

enum { HOLDER_LIMIT = 3000 };

/* The least power of two that no more than HOLDER_LIMIT rows hold; 0 if that is all of them. */
static uint64_t find_least_bytes(const GArray *rows)
{
    for (uint64_t least = 0;; least = MAX(2 * least, 1)) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < rows->len; i++)
            count += g_array_index(rows, HolderRow, i).held.bytes >= least;
        if (count <= HOLDER_LIMIT || least > UINT64_MAX / 2)
            return least;
    }
}

static void describe_row(json_object *entry, const HtmlNaming *naming, const HolderRow *row)
{
    g_autofree char *name = holder_tree_name_row(naming->profile, row, naming->names, false);
    members_put_number(entry, "depth", row->depth);
    members_put_text(entry, "name", name);
    members_put_text(entry, "remark", holder_tree_remark_on(row));
    members_put_number(entry, "bytes", row->held.bytes);
    members_put_number(entry, "blocks", row->held.blocks);
    if (row->kind != HOLDER_ROW_BLOCKS)
        return;
    members_put(entry, "type", html_mention_type(naming, row->type));
    members_put(entry, "site", html_mention_site(naming, row->site));
    members_put_flag(entry, "more", row->has_other_sites);
}

static void add_moment(json_object *moments, const HtmlNaming *naming, const HolderQuery *query,
                       const GArray *rows)
{
    if (!rows->len)
        return;
    json_object *moment = members_append_object(moments);
    json_object *entries = members_put_array(moment, "rows");
    const uint64_t least = find_least_bytes(rows);
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < rows->len; i++) {
        const HolderRow *row = &g_array_index(rows, HolderRow, i);
        bytes += row->own.bytes;
        if (row->held.bytes >= least)
            describe_row(members_append_object(entries), naming, row);
    }
    g_autofree char *title = holder_tree_name_moment(naming->profile, query);
    members_put_text(moment, "title", title);
    members_put_number(moment, "bytes", bytes);
    members_put_number(moment, "omitted", rows->len - json_object_array_length(entries));
}

json_object *html_describe_holders(const HtmlNaming *naming)
{
    json_object *moments = json_object_new_array();
    if (!holder_tree_exists(naming->profile))
        return moments;
    const HolderQuery at_dump = {.kind = HOLDERS_DOMINATORS};
    const HolderQuery at_peak = {.kind = HOLDERS_DOMINATORS, .is_near_peak = true};
    g_autoptr(GArray) dump = holder_tree_list(naming->profile, &at_dump);
    g_autoptr(GArray) peak = holder_tree_list(naming->profile, &at_peak);
    const bool prefers_peak = holder_tree_prefers_peak(naming->profile, dump, peak);
    add_moment(moments, naming, prefers_peak ? &at_peak : &at_dump, prefers_peak ? peak : dump);
    add_moment(moments, naming, prefers_peak ? &at_dump : &at_peak, prefers_peak ? dump : peak);
    return moments;
}
