#include "config.h"

#include "exercise.h"

#include <stdlib.h>

#include "cli/trace_view.h"
#include "formats/callgrind_write.h"
#include "formats/open.h"
#include "formats/trace_file.h"
#include "profile/filter.h"
#include "profile/group.h"
#include "profile/holder_tree.h"
#include "profile/merge.h"
#include "profile/merged_tree.h"
#include "profile/short_name.h"

static void check_totals(const Profile *profile, const Profile *copy)
{
    const ProfileCosts expected = profile_sum_costs(profile);
    const ProfileCosts found = profile_sum_costs(copy);
    g_assert_cmpmem(&found, sizeof found, &expected, sizeof expected);
}

static Profile *write_and_read_back(const Profile *profile)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    callgrind_write(profile, &(CallgrindOptions){0}, stream);
    fclose(stream);
    g_autoptr(GError) error = NULL;
    Profile *copy = formats_parse_profile(text, size, &error);
    g_assert_no_error(error);
    check_totals(profile, copy);
    free(text);
    return copy;
}

static void list_stacks(const Profile *profile, MergedDirection direction)
{
    const MergedSide sides[MERGED_SIDES] = {{.profile = profile}};
    g_autoptr(MergedTree) tree = merged_tree_new(sides, profile->functions.count, direction);
    EVENT_FOR_EACH (event, profile_code_events(profile) | profile_heap_events(profile)) {
        const MergedQuery query = {profile->events[event].name, .row_limit = 5,
                                   .counts_calls = true};
        g_array_unref(merged_tree_list(tree, query, NULL));
    }
}

static void list_holders(const Profile *profile)
{
    g_auto(GStrv) names = short_name_list(profile);
    g_autoptr(Profile) filtered = filter_apply(profile, &(Filter){.dropped_heaps = 1}, NULL);
    g_assert_true(holders_are_sound(filtered));
    for (int choice = 0; choice < 2 * HOLDERS_TREE_KINDS; choice++) {
        const HolderQuery query = {.is_near_peak = choice % 2, .kind = choice / 2};
        g_autoptr(GArray) rows = holder_tree_list(profile, &query);
        for (guint row = 0; row < rows->len; row++)
            g_free(
                holder_tree_name_row(profile, &g_array_index(rows, HolderRow, row), names, false));
    }
}

void exercise_profile(const Profile *profile)
{
    g_strfreev(short_name_list(profile));
    for (GroupBy by = 0; group_by_names[by]; by++) {
        g_autoptr(Grouping) grouping = group_profile(profile, by, NULL);
        if (grouping)
            group_sort(grouping, PROFILE_IR, false);
    }
    if (!profile->flat) {
        list_stacks(profile, MERGED_TOP_DOWN);
        list_stacks(profile, MERGED_BOTTOM_UP);
    }
    if (holder_tree_exists(profile))
        list_holders(profile);
    g_autoptr(Merge) apart = merge_new(false);
    g_autoptr(Merge) combined = merge_new(true);
    g_assert_true(merge_add(apart, write_and_read_back(profile), NULL));
    g_assert_true(merge_add(apart, write_and_read_back(profile), NULL));
    g_assert_true(merge_add(combined, merge_finish(apart), NULL));
}

void exercise_text(const char *text, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Profile) profile = formats_parse_profile(text, size, &error);
    g_assert_true(!profile != !error);
    if (profile)
        exercise_profile(profile);
}

/* The bits of `choice` pick the limits. */
static void replay_trace(FILE *stream, TraceFormat format, uint8_t choice)
{
    g_autoptr(TraceReader) reader = trace_reader_new(stream, NULL);
    if (!reader)
        return;
    g_autofree bool *regions = g_new0(bool, reader->names->functions.count);
    regions[choice % reader->names->functions.count] = true;
    const TraceLimits limits = {choice & 1 ? regions : NULL, choice & 2 ? 3 : UINT64_MAX,
                                choice & 4 ? 100 : 0};
    FILE *nowhere = fopen("/dev/null", "w");
    g_autoptr(GError) error = NULL;
    g_assert_true(trace_view_write(reader, &limits, format, false, nowhere, &error) || error);
    fclose(nowhere);
}

void exercise_trace(void *bytes, size_t size)
{
    FILE *stream = fmemopen(bytes, size, "r");
    g_autoptr(TraceReader) reader = trace_reader_new(stream, NULL);
    for (TraceEvent event; reader && trace_reader_next(reader, &event, NULL);) {
        if (event.kind == TRACE_ENTER || event.kind == TRACE_OPEN)
            g_assert_cmpuint(event.function, <, reader->names->functions.count);
        else if (event.kind == TRACE_RUN)
            g_assert_cmpuint(event.thread, <, reader->names->threads.count);
        else if (trace_is_heap_event(&event))
            g_assert_true(event.frame < reader->frames.count &&
                          event.type < reader->names->types.count);
    }
    rewind(stream);
    replay_trace(stream, size % 3, size / 3);
    fclose(stream);
}
