#include "config.h"

#include "cli/growth.h"

#include "cli/chart.h"
#include "cli/records.h"
#include "profile/growth.h"
#include "profile/layers.h"

/* ---- Over a run ---- */

static char *name_layer(const View *view, ProfileSliceKind kind, const Layer *layer)
{
    return kind == PROFILE_SLICE_TYPE ? view_name_type(view, layer->type)
                                      : view_name_place(view, layer->site);
}

static void put_layer(Grid *grid, const ProfileProcess *process, const Layers *layers,
                      const uint64_t *bytes)
{
    uint64_t most = 0;
    for (uint32_t time = 0; time < layers->time_count; time++)
        most = MAX(most, bytes[time]);
    grid_put(grid, "highest", GRID_FIGURE, terminal_format_bytes(most));
    grid_put(grid, "at end", GRID_FIGURE, terminal_format_bytes(bytes[layers->time_count - 1]));
    grid_put(grid, "over time", GRID_FIGURE,
             chart_draw_line(process, layers->times, bytes, layers->time_count));
}

static void print_split(const View *view, uint32_t id, ProfileSliceKind kind, uint32_t top,
                        FILE *stream)
{
    const bool is_by_type = kind == PROFILE_SLICE_TYPE;
    const char *const title = is_by_type ? "type" : "site";
    const ProfileProcess *process = &view->profile->processes.at[id];
    g_autoptr(Layers) layers = layers_new(view->profile, id, kind, top);
    if (!layers->count || !layers->time_count)
        return;
    g_autoptr(Grid) grid = grid_new();
    for (const Layer *layer = layers->layers; layer < layers->layers + layers->count; layer++) {
        put_layer(grid, process, layers, layer->bytes);
        grid_put(grid, title, is_by_type ? GRID_TYPE : GRID_SITE, name_layer(view, kind, layer));
        grid_end_row(grid);
    }
    g_autofree uint64_t *others = g_new(uint64_t, layers->time_count);
    bool has_others = false;
    for (uint32_t time = 0; time < layers->time_count; time++)
        has_others |= (others[time] = layers_count_others(layers, time)) != 0;
    if (has_others) {
        put_layer(grid, process, layers, others);
        grid_put(grid, title, GRID_PROSE, g_strdup("(all others)"));
        grid_end_row(grid);
    }
    fputc('\n', stream);
    terminal_wrap(stream, TERMINAL_BOLD, "Over time, by %s (each line has its own scale)", title);
    grid_print(grid, stream);
}

void growth_print_layers(const View *view, uint32_t process, uint32_t top, FILE *stream)
{
    print_split(view, process, PROFILE_SLICE_SITE, top, stream);
    print_split(view, process, PROFILE_SLICE_TYPE, top, stream);
}

static void put_numbers(json_object *record, const char *key, const uint64_t *numbers,
                        uint32_t count)
{
    json_object *array = members_put_array(record, key);
    for (uint32_t index = 0; index < count; index++)
        json_object_array_add(array, json_object_new_uint64(numbers[index]));
}

static void describe_split(json_object *array, const View *view, ProfileSliceKind kind,
                           const Layers *layers)
{
    for (const Layer *layer = layers->layers; layer < layers->layers + layers->count; layer++) {
        json_object *record = members_append_object(array);
        g_autofree char *name = name_layer(view, kind, layer);
        members_put_text(record, "name", name);
        put_numbers(record, "bytes", layer->bytes, layers->time_count);
    }
}

void growth_describe_layers(json_object *record, const View *view, uint32_t process)
{
    g_autoptr(Layers) sites = layers_new(view->profile, process, PROFILE_SLICE_SITE, UINT32_MAX);
    g_autoptr(Layers) types = layers_new(view->profile, process, PROFILE_SLICE_TYPE, UINT32_MAX);
    json_object *split = json_object_new_object();
    members_put(record, "split", split);
    put_numbers(split, "times", sites->times, sites->time_count);
    put_numbers(split, "bytes", sites->totals, sites->time_count);
    describe_split(members_put_array(split, "sites"), view, PROFILE_SLICE_SITE, sites);
    describe_split(members_put_array(split, "types"), view, PROFILE_SLICE_TYPE, types);
}

/* ---- From dump to dump ---- */

void growth_print_sites(const View *view, bool is_filtered, uint32_t top, FILE *stream)
{
    g_autoptr(GArray) sites = growth_list_sites(view->profile);
    if (!sites)
        return;
    g_autoptr(Grid) grid = grid_new();
    for (guint index = 0; index < MIN(sites->len, top); index++) {
        const GrowingSite *site = &g_array_index(sites, GrowingSite, index);
        grid_put(grid, "growth", GRID_FIGURE, terminal_format_bytes(site->growth));
        grid_put(grid, "per dump", GRID_FIGURE, terminal_format_bytes(site->growth / site->steps));
        grid_put(grid, "latest", GRID_FIGURE, terminal_format_bytes(site->last));
        grid_put(grid, "new highs", GRID_FIGURE,
                 g_strdup_printf("%u of %u", site->rises, site->steps));
        if (view->profile->processes.count > 2)
            grid_put(grid, "pid", GRID_FIGURE,
                     g_strdup_printf("%u", view->profile->processes.at[site->process].pid));
        grid_put(grid, "site", GRID_SITE, view_name_place(view, site->site));
        grid_end_row(grid);
    }
    fputc('\n', stream);
    terminal_wrap(stream, TERMINAL_BOLD, "Sites that keep growing from dump to dump%s",
                  is_filtered ? ", of all blocks: filters do not apply" : "");
    grid_print(grid, stream);
    view_print_omitted(sites->len - MIN(sites->len, top), stream);
    if (sites->len == 0)
        fputs("none\n", stream);
}

void growth_describe_sites(json_object *head, const View *view)
{
    g_autoptr(GArray) sites = growth_list_sites(view->profile);
    json_object *array = sites ? json_object_new_array() : NULL;
    members_put(head, "growing", array);
    for (guint index = 0; sites && index < sites->len; index++) {
        const GrowingSite *site = &g_array_index(sites, GrowingSite, index);
        json_object *record = members_append_object(array);
        g_autofree char *name = view_name_place(view, site->site);
        members_put_text(record, "name", name);
        members_put_text(record, "function", view->names[site->site.function]);
        records_put_location(record, view->profile,
                             view->profile->locations.at[site->site.location]);
        members_put_number(record, "pid", view->profile->processes.at[site->process].pid);
        members_put_number(record, "dumps", site->steps + 1);
        members_put_number(record, "newHighs", site->rises);
        members_put_number(record, "firstBytes", site->first);
        members_put_number(record, "lastBytes", site->last);
    }
}
