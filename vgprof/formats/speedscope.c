/* Speedscope's "evented" profile opens and closes frames along an axis, here that of the event's
 * cost. It takes two entries a stack, where the "sampled" kind would repeat every frame. */
#include "config.h"

#include <inttypes.h>
#include <json.h>

#include "formats/export.h"
#include "formats/flame_graph.h"
#include "formats/members.h"

/* Frames keep the tree's numbers, and pruned rows take the 0 that it leaves free. */
static json_object *describe_frames(const FlameGraph *graph)
{
    json_object *frames = json_object_new_array();
    for (uint32_t id = 0; id < graph->frames.count; id++) {
        const StackFrame *frame = &graph->frames.at[id];
        json_object *entry = json_object_new_object();
        json_object_array_add(frames, entry);
        members_put_text(entry, "name", id ? frame->name : STACK_PRUNED_NAME);
        if (!frame->function)
            continue;
        const ProfileFunction *function = &frame->profile->functions.at[frame->function];
        if (function->file)
            members_put_text(entry, "file", frame->profile->files.at[function->file]);
        if (function->line)
            members_put_number(entry, "line", function->line);
    }
    return frames;
}

/* Frees `value`. */
static void write_member(FILE *stream, const char *key, json_object *value)
{
    fprintf(stream, "\"%s\":%s,\n", key,
            json_object_to_json_string_ext(value, JSON_C_TO_STRING_PLAIN));
    json_object_put(value);
}

/* These go straight to the stream, as there may be millions. */
static void write_events(FILE *stream, const GArray *rows)
{
    g_autofree uint32_t *open_frames = g_new0(uint32_t, rows->len);
    uint32_t depth = 0;
    uint64_t at = 0;
    for (uint32_t i = 1; i <= rows->len && !ferror(stream); i++) {
        const MergedRow *row = i < rows->len ? &g_array_index(rows, MergedRow, i) : NULL;
        for (; depth >= (row ? row->depth : 1); depth--)
            fprintf(stream, ",{\"type\":\"C\",\"frame\":%u,\"at\":%" PRIu64 "}", open_frames[depth],
                    at);
        if (!row)
            break;
        fprintf(stream, "%s\n{\"type\":\"O\",\"frame\":%u,\"at\":%" PRIu64 "}", i > 1 ? "," : "",
                row->frame, at);
        open_frames[++depth] = row->frame;
        at += row->own[STACK_AFTER];
    }
}

bool speedscope_write(const Export *export, FILE *stream, GError **error)
{
    (void)error;
    g_autoptr(FlameGraph) graph =
        flame_graph_new(export->profile, NULL, export_make_text, export->type_frames);
    g_autoptr(GArray) rows =
        merged_tree_list(graph->tree, export_make_query(export, export->event), NULL);
    const ProfileEvent *event = &export->profile->events[export->event];
    g_autofree char *title = export_make_title(export->profile);
    g_autofree char *name = g_strdup_printf("%s: %s", event->name, title);
    json_object *shared = json_object_new_object();
    json_object_object_add(shared, "frames", describe_frames(graph));

    /* Speedscope knows its own files by this address, and does not fetch it. */
    fputs("{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",\n", stream);
    write_member(stream, "exporter", json_object_new_string(PACKAGE_NAME "@" PACKAGE_VERSION));
    write_member(stream, "name", json_object_new_string(title));
    write_member(stream, "shared", shared);
    fputs("\"profiles\":[{\"type\":\"evented\",\"startValue\":0,\n", stream);
    write_member(stream, "endValue",
                 json_object_new_uint64(g_array_index(rows, MergedRow, 0).inclusive[STACK_AFTER]));
    write_member(stream, "unit",
                 json_object_new_string(event->unit == PROFILE_BYTES ? "bytes" : "none"));
    write_member(stream, "name", json_object_new_string(name));
    fputs("\"events\":[", stream);
    write_events(stream, rows);
    fputs("]}]}\n", stream);
    return true;
}
