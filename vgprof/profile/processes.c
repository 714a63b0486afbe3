#include "profile/processes.h"

enum { PROGRAMS_PER_PROCESS = 1000 };

static int compare_rows(const void *left, const void *right, void *rows)
{
    const ProfileProcess *one = (const ProfileProcess *)rows + *(const uint32_t *)left;
    const ProfileProcess *other = (const ProfileProcess *)rows + *(const uint32_t *)right;
    if (one->pid != other->pid)
        return one->pid < other->pid ? -1 : 1;
    return (one->identity < other->identity) - (one->identity > other->identity);
}

static bool is_one_process(const ProfileProcess *one, const ProfileProcess *other)
{
    return one->identity && one->pid == other->pid &&
           one->identity / PROGRAMS_PER_PROCESS == other->identity / PROGRAMS_PER_PROCESS;
}

uint32_t *processes_find_latest(const Profile *profile)
{
    const ProfileProcess *rows = profile->processes.at;
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t id = 1; id < profile->processes.count; id++)
        g_array_append_val(order, id);
    g_array_sort_with_data(order, compare_rows, profile->processes.at);

    uint32_t *latest = g_new0(uint32_t, profile->processes.count);
    for (uint32_t index = 0, first = 0; index < order->len; index++) {
        const uint32_t id = g_array_index(order, uint32_t, index);
        latest[id] = first = first && is_one_process(&rows[first], &rows[id]) ? first : id;
    }
    return latest;
}

uint32_t processes_count(const Profile *profile)
{
    g_autofree uint32_t *latest = processes_find_latest(profile);
    uint32_t count = 0;
    for (uint32_t id = 1; id < profile->processes.count; id++)
        count += latest[id] == id;
    return count;
}
