#include "config.h"

#include "cli/describe.h"

json_object *describe_view(const View *view)
{
    json_object *head = json_object_new_object();
    records_put_costs(head, "totals", view->profile, &view->totals, UINT64_MAX);
    json_object *array = members_put_array(head, "notes");
    g_auto(GStrv) notes = profile_list_notes(view->profile);
    for (char **note = notes; *note; note++)
        members_append_text(array, *note);
    return head;
}

static void describe_shares(json_object *record, const View *view, const Grouping *grouping,
                            const GArray *shares)
{
    const bool is_site = grouping->by == GROUP_SITE;
    const GroupShare *all = (const GroupShare *)shares->data;
    g_autofree char *first = shares->len ? view_name_share(view, grouping, all[0].id) : NULL;
    members_put_text(record, is_site ? "type" : "evidence", first);
    json_object *array = members_put_array(record, is_site ? "types" : "evidences");
    for (guint index = 0; index < shares->len; index++) {
        json_object *share = members_append_object(array);
        g_autofree char *name = view_name_share(view, grouping, all[index].id);
        members_put_text(share, "name", name);
        members_put_number(share, "blocks", all[index].blocks);
        members_put_number(share, "bytes", all[index].bytes);
    }
}

static void describe_blocks(json_object *record, const View *view, const GroupRow *row)
{
    const GroupBlocks *blocks = row->blocks;
    const uint64_t count = row->self.of[PROFILE_TOT_BK];
    members_put_if_known(record, "smallest", blocks->smallest, count != 0);
    members_put_if_known(record, "largest", blocks->largest, count != 0);
    members_put_if_known(record, "meanLifetime", group_find_mean_lifetime(row),
                         group_knows_lifetimes(row));
    members_put_number(record, "resizedBlocks", blocks->resized_blocks);
    members_put_number(record, "resizedBytes", blocks->resized_bytes);
    if (view->profile->events[PROFILE_RD_B].is_present) {
        const bool is_known = group_is_known(&row->self, PROFILE_RD_B);
        members_put_if_known(record, "untouchedBlocks", blocks->untouched_blocks, is_known);
        members_put_if_known(record, "untouchedBytes", blocks->untouched_bytes, is_known);
    }
    json_object *sizes = members_put_array(record, "sizes");
    for (int size_class = 0; size_class < PROFILE_SIZE_CLASSES; size_class++) {
        if (!blocks->of_size_class[size_class])
            continue;
        json_object *size = members_append_object(sizes);
        members_put_number(size, "upTo", group_find_size_limit(size_class));
        members_put_number(size, "blocks", blocks->of_size_class[size_class]);
    }
}

json_object *describe_row(const View *view, const Grouping *grouping, const GroupRow *row)
{
    const Profile *profile = view->profile;
    const GroupBy by = grouping->by;
    json_object *record = json_object_new_object();
    g_autofree char *name = view_name_row(view, grouping, row);
    members_put_text(record, "name", name);
    if (by == GROUP_LINE || by == GROUP_SITE)
        members_put_text(record, "function", view->names[row->function]);
    if (by == GROUP_FUNCTION || by == GROUP_LINE || by == GROUP_SITE)
        records_put_location(record, profile, group_locate_row(grouping, row));
    if (by == GROUP_FUNCTION) {
        members_put_text(record, "object",
                         profile->objects.at[profile->functions.at[row->function].object].path);
        members_put_flag(record, "inlined", row->is_inlined);
        members_put_if_known(record, "calls", row->calls, row->is_called);
    }
    if (by == GROUP_THREAD)
        members_put_number(record, "thread", profile->threads.at[row->id].number);
    if (by == GROUP_THREAD || by == GROUP_PROCESS) {
        const uint32_t process =
            by == GROUP_THREAD ? profile->threads.at[row->id].process : row->id;
        const uint32_t pid = profile->processes.at[process].pid;
        members_put_if_known(record, "pid", pid, pid != 0);
    }
    records_put_costs(record, "self", profile, &row->self, grouping->events);
    if (grouping->has_inclusive) {
        records_put_costs(record, "inclusive", profile, &row->inclusive, grouping->events);
        members_put_flag(record, "inexact", row->inclusive.doubts);
    }
    if (row->blocks) {
        describe_shares(record, view, grouping, row->blocks->shares);
        describe_blocks(record, view, row);
    }
    if (by == GROUP_TYPE)
        members_put_flag(record, "sharesCalls", row->self.partial);
    return record;
}

void describe_print_rows(const View *view, const Grouping *grouping, uint32_t top, bool is_csv,
                         json_object *head)
{
    const uint32_t count = MIN(grouping->count, top);
    members_put_text(head, "by", group_by_names[grouping->by]);
    members_put_number(head, "omittedRows", grouping->count - count);
    Records records = records_begin(is_csv, head);
    for (uint32_t index = 0; index < count; index++)
        records_add(&records, describe_row(view, grouping, &grouping->rows[index]));
    records_end(&records, "name");
}
