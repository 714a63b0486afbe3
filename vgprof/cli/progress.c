#include "config.h"

#include "cli/progress.h"

#include <unistd.h>

#include "cli/terminal.h"

enum { INTERVAL_MICROSECONDS = 500000, USUAL_WIDTH = 80 };

struct Progress {
    char *activity;
    GAsyncQueue *ending; /* anything in it stops the thread */
    GThread *thread;
};

static void *show_progress(void *data)
{
    const Progress *progress = data;
    const gint64 start = g_get_monotonic_time();
    const size_t columns = terminal_count_columns(stderr);
    size_t shown = 0;
    while (!g_async_queue_timeout_pop(progress->ending, INTERVAL_MICROSECONDS)) {
        const double seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
        g_autofree char *text = g_strdup_printf("vgprof: %s (%.1f s)", progress->activity, seconds);
        g_autofree char *line =
            terminal_shorten(text, (columns ? columns : USUAL_WIDTH) - 1, TERMINAL_CUT_MIDDLE);
        shown = terminal_measure(line);
        fprintf(stderr, "\r%s", line);
    }
    if (shown)
        fprintf(stderr, "\r%*s\r", (int)shown, "");
    return NULL;
}

Progress *progress_begin(const char *activity)
{
    if (!isatty(STDERR_FILENO))
        return NULL;
    Progress *progress = g_new(Progress, 1);
    *progress = (Progress){terminal_clean(activity), g_async_queue_new(), NULL};
    progress->thread = g_thread_new("progress", show_progress, progress);
    return progress;
}

void progress_end(Progress *progress)
{
    if (!progress)
        return;
    g_async_queue_push(progress->ending, progress);
    g_thread_join(progress->thread);
    g_async_queue_unref(progress->ending);
    g_free(progress->activity);
    g_free(progress);
}
