#include "config.h"

#include "types/executions.h"

/* No stretch is longer, so one that holds an address starts in its window or in the one before. */
enum { WINDOW_SIZE = RECORD_STRETCH_LIMIT * 16 };

typedef struct {
    const RecordStretch *stretch;
    uint64_t count;
} Run;

typedef struct {
    GArray *runs;    /* that start here */
    int64_t *counts; /* by address; made at the first question */
} Window;

struct Executions {
    GHashTable *windows; /* address / WINDOW_SIZE -> Window */
};

static void free_window(void *data)
{
    Window *const window = data;
    g_array_unref(window->runs);
    g_free(window->counts);
    g_free(window);
}

Executions *executions_new(void)
{
    Executions *const executions = g_new(Executions, 1);
    executions->windows = g_hash_table_new_full(NULL, NULL, NULL, free_window);
    return executions;
}

void executions_free(Executions *executions)
{
    g_hash_table_unref(executions->windows);
    g_free(executions);
}

static Window *window_at(Executions *executions, uint64_t address)
{
    void *const key = GSIZE_TO_POINTER(address / WINDOW_SIZE);
    Window *window = g_hash_table_lookup(executions->windows, key);
    if (!window) {
        window = g_new(Window, 1);
        *window = (Window){g_array_new(FALSE, FALSE, sizeof(Run)), NULL};
        g_hash_table_insert(executions->windows, key, window);
    }
    return window;
}

void executions_add(Executions *executions, const RecordStretch *stretch, uint64_t runs)
{
    const Run run = {stretch, runs};
    g_array_append_val(window_at(executions, stretch->address)->runs, run);
}

/* The runs that may hold `address`. Free with g_array_unref. */
static GArray *list_near(Executions *executions, uint64_t address)
{
    GArray *const near = g_array_copy(window_at(executions, address - WINDOW_SIZE)->runs);
    const GArray *const own = window_at(executions, address)->runs;
    g_array_append_vals(near, own->data, own->len);
    return near;
}

static int64_t *count_window(Executions *executions, uint64_t start)
{
    uint64_t *const counts = g_new0(uint64_t, WINDOW_SIZE);
    g_autoptr(GArray) near = list_near(executions, start);
    for (guint i = 0; i < near->len; i++) {
        const RecordStretch *const stretch = g_array_index(near, Run, i).stretch;
        uint64_t offset = stretch->address - start;
        for (unsigned index = 0; index < stretch->instructions; offset += stretch->lengths[index++])
            if (offset < WINDOW_SIZE)
                counts[offset] += g_array_index(near, Run, i).count;
    }
    return (int64_t *)counts;
}

uint64_t executions_at(Executions *executions, uint64_t address)
{
    Window *const window = window_at(executions, address);
    if (!window->counts)
        window->counts = count_window(executions, address - address % WINDOW_SIZE);
    return MAX(window->counts[address % WINDOW_SIZE], 0);
}

uint64_t executions_run_start(Executions *executions, uint64_t address)
{
    g_autoptr(GArray) near = list_near(executions, address);
    uint64_t start = address;
    for (guint i = 0; i < near->len; i++) {
        const RecordStretch *const stretch = g_array_index(near, Run, i).stretch;
        uint64_t at = stretch->address;
        for (unsigned index = 0; index + 1 < stretch->instructions && at < address; index++)
            at += stretch->lengths[index];
        if (at == address)
            start = MIN(start, stretch->address);
    }
    return start;
}
