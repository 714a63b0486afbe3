#include "config.h"

#include "cli/chart.h"

#include <string.h>

#include "cli/terminal.h"

enum { HEIGHT = 8, STEPS = 8, LABEL_WIDTH = 10, NARROWEST = 30, USUAL = 80, WIDEST = 120 };
enum { LINE_WIDTH = 24 };

/* By how many eighths of it are filled. */
static const char *const blocks[STEPS + 1] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
static const char *const letters[STEPS + 1] = {" ", ".", ".", ".", ":", ":", ":", "#", "#"};

static size_t find_column(const ProfileProcess *process, uint64_t time, size_t width)
{
    if (time >= process->end_time || time <= process->start_time)
        return time > process->start_time ? width - 1 : 0;
    return (unsigned __int128)(time - process->start_time) * width /
           (process->end_time - process->start_time);
}

static uint64_t *measure_columns(const Profile *profile, uint32_t id, size_t width)
{
    const ProfileProcess *process = &profile->processes.at[id];
    uint64_t *heights = g_new0(uint64_t, width);
    size_t unset = 0; /* the first column that no sample has reached */
    uint64_t latest = 0;
    for (uint32_t index = 1; index < profile->timeline.count; index++) {
        const ProfileSample *sample = &profile->timeline.at[index];
        if (sample->process != id)
            continue;
        const size_t column = find_column(process, sample->time, width);
        for (; unset <= column; unset++)
            heights[unset] = unset < column ? latest : 0;
        heights[column] = MAX(heights[column], sample->bytes);
        latest = sample->bytes;
    }
    for (; unset < width; unset++)
        heights[unset] = latest;
    heights[find_column(process, process->peak_time, width)] = process->peak_bytes;
    return heights;
}

static const char *const *choose_cells(void)
{
    return g_get_charset(NULL) ? blocks : letters;
}

/* Rounded up, so that a heap that is not empty is seen. */
static int scale(uint64_t bytes, uint64_t highest, int steps)
{
    return MIN(((unsigned __int128)bytes * steps + highest - 1) / highest, (unsigned)steps);
}

char *chart_draw_line(const ProfileProcess *process, const uint64_t *times, const uint64_t *bytes,
                      uint32_t count)
{
    uint64_t heights[LINE_WIDTH] = {0};
    uint64_t highest = 1;
    for (uint32_t index = 0; index < count; index++) {
        uint64_t *height = &heights[find_column(process, times[index], LINE_WIDTH)];
        *height = MAX(*height, bytes[index]);
        highest = MAX(highest, *height);
    }
    GString *line = g_string_new(NULL);
    for (size_t column = 0; column < LINE_WIDTH; column++)
        g_string_append(line, choose_cells()[scale(heights[column], highest, STEPS)]);
    return g_string_free(line, FALSE);
}

void chart_print_timeline(const Profile *profile, uint32_t id, FILE *stream)
{
    const ProfileProcess *process = &profile->processes.at[id];
    const size_t columns = terminal_count_columns(stream);
    const size_t width = CLAMP(columns ? columns : USUAL, NARROWEST, WIDEST) - LABEL_WIDTH - 2;
    const char *const *const cells = choose_cells();
    g_autofree uint64_t *heights = measure_columns(profile, id, width);

    for (int row = HEIGHT - 1; row >= 0; row--) {
        const bool has_label = row == HEIGHT - 1 || row == HEIGHT / 2 - 1;
        g_autofree char *label = terminal_format_bytes(process->peak_bytes >> (row < HEIGHT - 1));
        g_autoptr(GString) line = g_string_new(NULL);
        for (size_t column = 0; column < width; column++) {
            const int64_t steps = scale(heights[column], process->peak_bytes, HEIGHT * STEPS);
            g_string_append(line, cells[CLAMP(steps - row * STEPS, 0, STEPS)]);
        }
        fprintf(stream, "%*s |%s\n", LABEL_WIDTH, has_label ? label : "", g_strchomp(line->str));
    }

    g_autofree char *axis = g_strnfill(width, '-');
    axis[find_column(process, process->peak_time, width)] = '^';
    g_autofree char *start = terminal_format_count(process->start_time);
    g_autofree char *end = terminal_format_many(process->end_time, "instruction");
    fprintf(stream, "%*s +%s\n", LABEL_WIDTH, "0", axis);
    fprintf(stream, "%*s  %s %*s\n", LABEL_WIDTH, "", start,
            (int)(width - MIN(width, strlen(start) + 1)), end);
}
