#include "config.h"

#include "types/executions.h"

/* No stretch is longer, so one that holds an address starts in its window or in the one before. */
enum { WINDOW_SIZE = RECORD_STRETCH_LIMIT * 16 };

typedef struct {
    GPtrArray *stretches; /* that start here */
    int64_t *counts;      /* by address; made at the first question */
} Window;

struct Executions {
    GHashTable *windows; /* address / WINDOW_SIZE -> Window */
};

static void free_window(void *data)
{
    Window *const window = data;
    g_ptr_array_unref(window->stretches);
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
        *window = (Window){g_ptr_array_new(), NULL};
        g_hash_table_insert(executions->windows, key, window);
    }
    return window;
}

void executions_add(Executions *executions, const RecordStretch *stretch)
{
    g_ptr_array_add(window_at(executions, stretch->address)->stretches, (void *)stretch);
}

/* The stretches that may hold `address`. Free with g_ptr_array_unref. */
static GPtrArray *list_near(Executions *executions, uint64_t address)
{
    GPtrArray *const near = g_ptr_array_new();
    g_ptr_array_extend(near, window_at(executions, address - WINDOW_SIZE)->stretches, NULL, NULL);
    g_ptr_array_extend(near, window_at(executions, address)->stretches, NULL, NULL);
    return near;
}

static int64_t *count_window(Executions *executions, uint64_t start)
{
    uint64_t *const counts = g_new0(uint64_t, WINDOW_SIZE);
    g_autoptr(GPtrArray) near = list_near(executions, start);
    for (guint i = 0; i < near->len; i++) {
        const RecordStretch *const stretch = near->pdata[i];
        uint64_t offset = stretch->address - start;
        for (unsigned index = 0; index < stretch->instructions; offset += stretch->lengths[index++])
            if (offset < WINDOW_SIZE)
                counts[offset] += (uint64_t)stretch->count;
    }
    return (int64_t *)counts;
}

uint64_t executions_at(Executions *executions, uint64_t address)
{
    if (!executions)
        return 0;
    Window *const window = window_at(executions, address);
    if (!window->counts)
        window->counts = count_window(executions, address - address % WINDOW_SIZE);
    return MAX(window->counts[address % WINDOW_SIZE], 0);
}

uint64_t executions_run_start(Executions *executions, uint64_t address)
{
    g_autoptr(GPtrArray) near = executions ? list_near(executions, address) : g_ptr_array_new();
    uint64_t start = address;
    for (guint i = 0; i < near->len; i++) {
        const RecordStretch *const stretch = near->pdata[i];
        uint64_t at = stretch->address;
        for (unsigned index = 0; index + 1 < stretch->instructions && at < address; index++)
            at += stretch->lengths[index];
        if (at == address)
            start = MIN(start, stretch->address);
    }
    return start;
}
