#include "config.h"

#include "types/routes.h"

#include "types/walk.h"

/* In instructions, for each function. */
enum { SEARCH_BUDGET = 20000 };

typedef struct {
    GHashTable *previous; /* address -> that of the instruction before it; the entry has 0 */
    GQueue waiting[2];    /* addresses still to be decoded: those that ran, and the others */
    uint64_t first_call;
} Search;

struct Routes {
    GHashTable *searches; /* a function's Die -> Search */
};

static void free_search(void *data)
{
    Search *const search = data;
    g_hash_table_unref(search->previous);
    g_queue_clear(&search->waiting[0]);
    g_queue_clear(&search->waiting[1]);
    g_free(search);
}

Routes *routes_new(void)
{
    Routes *const routes = g_new(Routes, 1);
    routes->searches = g_hash_table_new_full(NULL, NULL, NULL, free_search);
    return routes;
}

void routes_free(Routes *routes)
{
    g_hash_table_unref(routes->searches);
    g_free(routes);
}

static bool has_reached(const Search *search, uint64_t address)
{
    return g_hash_table_contains(search->previous, GSIZE_TO_POINTER(address));
}

static void reach(Search *search, const TypesFrame *frame, uint64_t address, uint64_t previous)
{
    if (!address || has_reached(search, address))
        return;
    g_hash_table_insert(search->previous, GSIZE_TO_POINTER(address), GSIZE_TO_POINTER(previous));
    g_queue_push_tail(&search->waiting[!executions_at(frame->executions, address)],
                      GSIZE_TO_POINTER(address));
}

static void search_for_site(Search *search, const TypesFrame *frame, Code *code, Walk *walk)
{
    const Die *const function = code_function_at(code, frame->site.address);
    /* If the counters cover the way to the site, code that never ran is no part of it. */
    const bool is_counted = executions_at(frame->executions, frame->entry) &&
                            executions_at(frame->executions, frame->site.address);
    while (!has_reached(search, frame->site.address) &&
           g_hash_table_size(search->previous) < SEARCH_BUDGET) {
        GQueue *const waiting = &search->waiting[!search->waiting[0].length && !is_counted];
        const uint64_t address = GPOINTER_TO_SIZE(g_queue_pop_head(waiting));
        if (!address)
            return;
        if (code_function_at(code, address) != function)
            continue;
        walk_go_to(walk, address);
        const Step step = walk_execute(walk);
        const Effect *const effect = walk_effect(walk);
        /* A jump through a table comes after the prologue, as a call does. */
        if (!search->first_call &&
            (step.kind == STEP_CALL || (step.kind == STEP_OTHER && !effect->next[0])))
            search->first_call = address;
        for (size_t i = 0; i < G_N_ELEMENTS(effect->next); i++)
            reach(search, frame, effect->next[i], address);
    }
}

static GArray *trace_back(const Search *search, uint64_t end)
{
    GArray *const route = g_array_new(false, false, sizeof(uint64_t));
    for (uint64_t at = end; at;
         at = GPOINTER_TO_SIZE(g_hash_table_lookup(search->previous, GSIZE_TO_POINTER(at))))
        g_array_append_val(route, at);
    uint64_t *const addresses = (uint64_t *)route->data;
    for (guint i = 0; i < route->len / 2; i++) {
        const uint64_t last = addresses[route->len - 1 - i];
        addresses[route->len - 1 - i] = addresses[i];
        addresses[i] = last;
    }
    return route;
}

static void append_last_run(GArray *route, const TypesFrame *frame, Walk *walk)
{
    g_array_append_vals(route, &(uint64_t){ROUTE_GAP}, 1);
    for (uint64_t at = executions_run_start(frame->executions, frame->site.address), before = 0;
         at > before && at < frame->site.address; before = at, at = walk_effect(walk)->next[0]) {
        g_array_append_val(route, at);
        walk_go_to(walk, at);
        walk_execute(walk);
    }
    g_array_append_vals(route, &frame->site.address, 1);
}

GArray *routes_find(Routes *routes, const TypesFrame *frame)
{
    Code *const code = symbols_object_code(frame->object);
    Die *const function = code_function_at(code, frame->site.address);
    Search *search = g_hash_table_lookup(routes->searches, function);
    if (!search) {
        search = g_new0(Search, 1);
        search->previous = g_hash_table_new(NULL, NULL);
        g_hash_table_insert(routes->searches, function, search);
    }
    reach(search, frame, frame->entry, 0);

    const Machine start = machine_at_entry(code, frame->entry, NULL);
    g_autoptr(Walk) walk = walk_new(code, &start, 0);
    search_for_site(search, frame, code, walk);
    if (has_reached(search, frame->site.address))
        return trace_back(search, frame->site.address);
    GArray *const route = trace_back(search, search->first_call);
    append_last_run(route, frame, walk);
    return route;
}
