#include "config.h"

#include "formats/html_lens.h"

#include <stdio.h>

#include "profile/data_use.h"

static const GroupBy GROUP_BY[HTML_TABLES] = {GROUP_FUNCTION, GROUP_SITE, GROUP_TYPE};

static void add_rows(HtmlLens *lens, HtmlTable table)
{
    const Grouping *after = lens->sides[STACK_AFTER].groupings[table];
    const Grouping *before = lens->sides[STACK_BEFORE].groupings[table];
    if (!before) {
        for (uint32_t i = 0; i < after->count; i++)
            table_append(&lens->rows.any, &(HtmlRow){table, .of = {&after->rows[i]}});
        return;
    }
    g_autoptr(GArray) pairs = diff_match_rows(before, after);
    for (uint32_t i = 0; i < pairs->len; i++) {
        const DiffPair *pair = &g_array_index(pairs, DiffPair, i);
        table_append(&lens->rows.any, &(HtmlRow){table, .of = {pair->new, pair->old}});
    }
}

typedef struct {
    StackPlace place;
    uint32_t type; /* instead, for data that is in no block */
    uint32_t row;
} Site;

typedef TABLE(Site) Sites;

static uint32_t find_site_row(Sites *sites, Site key)
{
    const uint32_t id = table_find(&sites->any, &key);
    return sites->at[id].row;
}

static void map_blocks(HtmlSide *side, Sites *sites, const uint32_t *user_calls)
{
    const Profile *profile = side->profile;
    const ProfileContext *contexts = profile->contexts.at;
    side->blocks = g_new0(HtmlBlocks, profile->heap.count);
    for (uint32_t id = 1; id < profile->heap.count; id++) {
        const ProfileHeapRow *row = &profile->heap.at[id];
        const StackPlace site = stacks_find_site(profile, user_calls, row->context, row->location);
        const uint32_t frame = stacks_find_site_frame(profile, user_calls, row->context);
        side->blocks[id] = (HtmlBlocks){
            .site = find_site_row(sites, (Site){.place = site}),
            .type = side->type_rows[row->type],
            .caller = side->function_rows[contexts[contexts[frame].parent].function],
        };
    }
}

static void map_accesses(HtmlSide *side, Sites *sites, const uint32_t *user_calls)
{
    const Profile *profile = side->profile;
    side->accesses = g_new0(HtmlAccess, profile->accesses.count);
    for (uint32_t id = 1; id < profile->accesses.count; id++) {
        const ProfileAccess *access = &profile->accesses.at[id];
        const uint32_t type = profile->fields.at[access->field].type;
        const Site origin = data_use_is_of_blocks(access)
                                ? (Site){.place = data_use_find_origin(profile, user_calls, access)}
                                : (Site){.type = type};
        side->accesses[id] = (HtmlAccess){
            .site = find_site_row(sites, origin),
            .type = side->type_rows[type],
            .user = stacks_find_site(profile, user_calls, access->context, access->location),
        };
    }
}

static void map_rows(HtmlLens *lens, StackSide index)
{
    HtmlSide *side = &lens->sides[index];
    Sites sites;
    TABLE_INIT(sites, offsetof(Site, row));
    side->function_rows = g_new0(uint32_t, side->profile->functions.count);
    side->type_rows = g_new0(uint32_t, side->profile->types.count);
    for (uint32_t id = 1; id < lens->rows.count; id++) {
        const GroupRow *row = lens->rows.at[id].of[index];
        if (row && lens->rows.at[id].table == HTML_FUNCTIONS)
            side->function_rows[row->function] = id;
        else if (row && lens->rows.at[id].table == HTML_TYPES)
            side->type_rows[row->id] = id;
        else if (row)
            table_append(&sites.any, &(Site){{row->function, row->location}, row->id, id});
    }
    g_autofree uint32_t *user_calls = stacks_find_user_calls(side->profile);
    map_blocks(side, &sites, user_calls);
    map_accesses(side, &sites, user_calls);
    table_clear(&sites.any);
}

HtmlLens *html_lens_new(const Profile *const profiles[STACK_SIDES], const HtmlEvents *events)
{
    HtmlLens *lens = g_new(HtmlLens, 1);
    *lens = (HtmlLens){.events = events, .side_count = profiles[STACK_BEFORE] ? STACK_SIDES : 1};
    TABLE_INIT(lens->rows, 0);
    for (HtmlTable table = 0; table < HTML_TABLES; table++) {
        for (StackSide side = 0; side < lens->side_count; side++) {
            lens->sides[side].profile = profiles[side];
            lens->sides[side].groupings[table] =
                group_profile(profiles[side], GROUP_BY[table], NULL);
        }
        add_rows(lens, table);
    }
    for (StackSide side = 0; side < lens->side_count; side++)
        map_rows(lens, side);
    return lens;
}

void html_lens_free(HtmlLens *lens)
{
    for (uint32_t id = 1; id < lens->rows.count; id++) {
        if (lens->rows.at[id].links)
            g_string_free(lens->rows.at[id].links, TRUE);
        if (lens->rows.at[id].lines)
            g_string_free(lens->rows.at[id].lines, TRUE);
    }
    table_clear(&lens->rows.any);
    for (StackSide side = 0; side < lens->side_count; side++) {
        for (HtmlTable table = 0; table < HTML_TABLES; table++)
            group_free(lens->sides[side].groupings[table]);
        g_free(lens->sides[side].function_rows);
        g_free(lens->sides[side].type_rows);
        g_free(lens->sides[side].blocks);
        g_free(lens->sides[side].accesses);
    }
    g_free(lens);
}

void html_pack_text(GString *packed, const char *json)
{
    if (packed->len && packed->str[packed->len - 1] != '[')
        g_string_append_c(packed, ',');
    g_string_append(packed, json);
}

void html_pack_number(GString *packed, uint64_t number)
{
    char text[sizeof "18446744073709551615"];
    snprintf(text, sizeof text, "%" G_GUINT64_FORMAT, number);
    html_pack_text(packed, text);
}

void html_pack_costs(GString *packed, const HtmlEvents *events, StackSide side, const uint64_t *of)
{
    uint32_t count = events->count;
    while (count && !of[events->ids[side][count - 1]])
        count--;
    html_pack_text(packed, "[");
    for (uint32_t i = 0; i < count; i++)
        html_pack_number(packed, of[events->ids[side][i]]);
    g_string_append_c(packed, ']');
}
