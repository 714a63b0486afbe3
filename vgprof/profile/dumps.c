#include "profile/dumps.h"

typedef struct {
    uint32_t process;
    uint32_t event;
    uint64_t total;
    GArray *rows; /* uint32_t */
} RowList;

struct DumpsRows {
    TABLE(RowList) lists;
};

static DumpsKeep keep_greater(uint64_t ours, uint64_t theirs)
{
    if (ours == theirs)
        return DUMPS_KEEP_BOTH;
    return ours > theirs ? DUMPS_KEEP_OURS : DUMPS_KEEP_THEIRS;
}

DumpsMatch dumps_add_process(Profile *sum, ProfileProcess theirs)
{
    theirs.command = profile_intern_text(sum, theirs.command);
    theirs.trigger = profile_intern_text(sum, theirs.trigger);
    const uint32_t id = table_find(&sum->processes.any, &theirs);
    if (!id)
        return (DumpsMatch){.id = table_append(&sum->processes.any, &theirs)};

    ProfileProcess *ours = &sum->processes.at[id];
    DumpsMatch match = {id, keep_greater(ours->part, theirs.part),
                        keep_greater(ours->peak_bytes, theirs.peak_bytes),
                        theirs.identity && ours->part == theirs.part};
    if (match.peak == DUMPS_KEEP_BOTH)
        match.peak = keep_greater(ours->peak_part, theirs.peak_part);
    if (match.live == DUMPS_KEEP_THEIRS) {
        ours->part = theirs.part;
        ours->trigger = theirs.trigger;
    }
    if (match.peak == DUMPS_KEEP_THEIRS) {
        ours->peak_part = theirs.peak_part;
        ours->peak_time = theirs.peak_time;
        ours->peak_bytes = theirs.peak_bytes;
    }
    if (theirs.footprint.mapped > ours->footprint.mapped ||
        (theirs.footprint.mapped == ours->footprint.mapped && match.live == DUMPS_KEEP_THEIRS))
        ours->footprint = theirs.footprint;
    ours->start_time = MIN(ours->start_time, theirs.start_time);
    ours->end_time = MAX(ours->end_time, theirs.end_time);
    return match;
}

DumpsRows *dumps_new_rows(void)
{
    DumpsRows *rows = g_new(DumpsRows, 1);
    TABLE_INIT(rows->lists, offsetof(RowList, total));
    return rows;
}

void dumps_free_rows(DumpsRows *rows)
{
    for (uint32_t id = 1; id < rows->lists.count; id++)
        g_array_unref(rows->lists.at[id].rows);
    table_clear(&rows->lists.any);
    g_free(rows);
}

/* The pointer lasts until the next call. */
static RowList *find_list(DumpsRows *rows, uint32_t process, uint32_t event)
{
    const RowList key = {.process = process, .event = event};
    RowList *list = table_row(&rows->lists.any, table_intern(&rows->lists.any, &key));
    if (!list->rows)
        list->rows = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    return list;
}

void dumps_list_row(DumpsRows *rows, uint32_t process, uint32_t event, uint32_t row, uint64_t cost)
{
    RowList *list = find_list(rows, process, event);
    list->total += cost;
    g_array_append_val(list->rows, row);
}

static void drop_costs(Profile *sum, RowList *list)
{
    for (guint index = 0; index < list->rows->len; index++)
        sum->heap_costs.of[list->event].costs[g_array_index(list->rows, uint32_t, index)] = 0;
    g_array_set_size(list->rows, 0);
    list->total = 0;
}

bool dumps_supersede(DumpsRows *rows, Profile *sum, const DumpsMatch *match, uint32_t event,
                     uint64_t total)
{
    const ProfileMergeRule rule = sum->events[event].merge;
    RowList *list = find_list(rows, match->id, event);
    DumpsKeep keep = rule == PROFILE_KEEP_HEAP_PEAK ? match->peak : match->live;
    if (rule == PROFILE_KEEP_HIGHEST && keep != DUMPS_KEEP_BOTH && list->total != total)
        keep = keep_greater(list->total, total);
    if (keep == DUMPS_KEEP_THEIRS)
        drop_costs(sum, list);
    return keep != DUMPS_KEEP_OURS;
}
