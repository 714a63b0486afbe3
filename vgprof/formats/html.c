/* The page is formats/page/, made one text at build time, with the profile in it as JSON:
 *
 *     command, version, notes, event    the heading, and the event to show first
 *     events    each with its totals, and its `graph`: rows of [depth, frame, value, value before],
 *               where a frame of -n is n pruned stacks
 *     frames    the names in the graphs
 *     tables    see html_tables.h
 *     timeline  if there is one process
 *     before    only in a comparison: the baseline's command and timeline
 */
#include "config.h"

#include <string.h>

#include "formats/export.h"
#include "formats/flame_graph.h"
#include "formats/html_tables.h"
#include "formats/members.h"
#include "profile/short_name.h"

static const unsigned char PAGE[] = {
#include "generated/page.inc"
    0};
static const char PROFILE_MARK[] = "{{profile}}";

/* For each event. It keeps the page to a few megabytes, which a browser opens at once. */
enum { STACK_LIMIT = 20000 };

typedef struct {
    const Export *export;
    const FlameGraph *graph;
    HtmlSide sides[STACK_SIDES];
    json_object *frames;
    uint32_t *frame_numbers; /* for each frame of the tree, its index in `frames` plus 1, or 0 */
} Page;

/* ---- Flame graphs ---- */

static json_object *describe_frame(const Page *page, const StackFrame *frame)
{
    json_object *entry = json_object_new_object();
    const Profile *profile = frame->profile;
    if (frame->function) {
        const HtmlSide *side = &page->sides[profile != page->export->profile];
        const ProfileFunction *function = &profile->functions.at[frame->function];
        html_add_names(entry, side->short_names[frame->function], frame->name);
        html_add_place(entry, profile, (ProfileLocation){function->file, function->line},
                       function->object);
        members_put_text(entry, "kind",
                         function->flags & PROFILE_FUNCTION_ALLOCATOR ? "allocator"
                         : function->flags & PROFILE_FUNCTION_USER    ? "own"
                                                                      : "library");
    } else if (frame->type) {
        g_autofree char *name = short_name_of_type(profile->types.at[frame->type]);
        html_add_names(entry, name, profile->types.at[frame->type]);
        members_put_text(entry, "kind", "type");
    } else {
        members_put_text(entry, "name", "all");
        members_put_text(entry, "kind", "root");
    }
    return entry;
}

/* Only the frames that some graph keeps get into the page. */
static int64_t number_frame(Page *page, const MergedRow *row)
{
    if (row->pruned)
        return -(int64_t)row->pruned;
    if (!page->frame_numbers[row->frame]) {
        json_object_array_add(page->frames,
                              describe_frame(page, &page->graph->frames.at[row->frame]));
        page->frame_numbers[row->frame] = json_object_array_length(page->frames);
    }
    return page->frame_numbers[row->frame] - 1;
}

static json_object *describe_event(Page *page, uint32_t id)
{
    uint64_t threshold = 0;
    MergedQuery query = export_make_query(page->export, id);
    query.row_limit = STACK_LIMIT;
    g_autoptr(GArray) rows = merged_tree_list(page->graph->tree, query, &threshold);
    json_object *graph = json_object_new_array_ext((int)rows->len);
    for (uint32_t i = 0; i < rows->len; i++) {
        const MergedRow *row = &g_array_index(rows, MergedRow, i);
        json_object *box = json_object_new_array_ext(2 + STACK_SIDES);
        json_object_array_add(box, json_object_new_uint64(row->depth));
        json_object_array_add(box, json_object_new_int64(number_frame(page, row)));
        for (int side = 0; side < STACK_SIDES && page->sides[side].profile; side++)
            json_object_array_add(box, json_object_new_uint64(row->inclusive[side]));
        json_object_array_add(graph, box);
    }

    const ProfileEvent *event = &page->export->profile->events[id];
    const MergedRow *whole = &g_array_index(rows, MergedRow, 0);
    json_object *entry = json_object_new_object();
    members_put_text(entry, "name", event->name);
    members_put_text(entry, "description", event->description);
    members_put_text(entry, "label", event->label);
    members_put_text(entry, "unit", event_unit_names[event->unit]);
    members_put_flag(entry, "ofCode", event->charge == PROFILE_TO_CODE);
    members_put_number(entry, "total", whole->inclusive[STACK_AFTER]);
    members_put_number(entry, "before", whole->inclusive[STACK_BEFORE]);
    members_put_number(entry, "threshold", threshold);
    json_object_object_add(entry, "graph", graph);
    return entry;
}

/* ---- The rest ---- */

/* Times count from the start of what was profiled. NULL, which is JSON's null, if there is none. */
static json_object *describe_timeline(const Profile *profile)
{
    const uint32_t id = export_find_only_process(profile);
    const ProfileProcess *process = &profile->processes.at[id];
    if (!id || !export_knows_event(profile, PROFILE_PEAK_B))
        return NULL;

    json_object *samples = json_object_new_array();
    for (uint32_t i = 1; i < profile->timeline.count; i++) {
        const ProfileSample *sample = &profile->timeline.at[i];
        if (sample->process != id || sample->time < process->start_time)
            continue;
        json_object *pair = json_object_new_array_ext(2);
        json_object_array_add(pair, json_object_new_uint64(sample->time - process->start_time));
        json_object_array_add(pair, json_object_new_uint64(sample->bytes));
        json_object_array_add(samples, pair);
    }
    if (json_object_array_length(samples) == 0) {
        json_object_put(samples);
        return NULL;
    }

    json_object *timeline = json_object_new_object();
    json_object_object_add(timeline, "samples", samples);
    members_put_number(timeline, "duration", process->end_time - process->start_time);
    members_put_number(timeline, "peakTime",
                       MAX(process->peak_time, process->start_time) - process->start_time);
    members_put_number(timeline, "peakBytes", process->peak_bytes);
    members_put_flag(timeline, "hasMore", export_timeline_has_more(profile, id));
    return timeline;
}

static void add_notes(json_object *notes, const Profile *profile, const char *prefix)
{
    g_auto(GStrv) sentences = export_list_notes(profile);
    for (char **sentence = sentences; *sentence; sentence++) {
        g_autofree char *note = g_strconcat(prefix, *sentence, NULL);
        members_append_text(notes, note);
    }
}

static void add_heading(json_object *root, const Export *export)
{
    g_autofree char *title = export_make_title(export->profile);
    members_put_text(root, "command", title);
    members_put_text(root, "version", PACKAGE_VERSION);
    members_put_text(root, "event", export->profile->events[export->event].name);
    json_object_object_add(root, "timeline", describe_timeline(export->profile));

    json_object *notes = json_object_new_array();
    json_object_object_add(root, "notes", notes);
    add_notes(notes, export->profile, "");
    if (export->baseline) {
        add_notes(notes, export->baseline, "Before: ");
        g_autofree char *title_before = export_make_title(export->baseline);
        json_object *before = json_object_new_object();
        members_put_text(before, "command", title_before);
        json_object_object_add(before, "timeline", describe_timeline(export->baseline));
        json_object_object_add(root, "before", before);
    }
}

static json_object *describe_profile(Page *page)
{
    const Export *export = page->export;
    json_object *root = json_object_new_object();
    add_heading(root, export);

    json_object *events = json_object_new_array();
    EventSet shown = 0;
    for (uint32_t id = 0; id < export->profile->event_count; id++) {
        if (export_knows_event(export->profile, id) &&
            (!export->baseline ||
             export_knows_name(export->baseline, export->profile->events[id].name))) {
            json_object_array_add(events, describe_event(page, id));
            shown |= EVENT_BIT(id);
        }
    }
    json_object_object_add(root, "events", events);
    json_object_object_add(root, "frames", page->frames);
    json_object_object_add(root, "tables", html_describe_tables(page->sides, shown));
    return root;
}

/* Inside a script element only '<' can begin markup, and in JSON it occurs only within strings. */
static void write_json_as_script(FILE *stream, const char *json)
{
    for (;;) {
        const size_t length = strcspn(json, "<");
        fwrite(json, 1, length, stream);
        if (!json[length])
            return;
        fputs("\\u003c", stream);
        json += length + 1;
    }
}

bool html_write(const Export *export, FILE *stream, GError **error)
{
    (void)error;
    g_autoptr(FlameGraph) graph =
        flame_graph_new(export->profile, export->baseline, export_make_text, true);
    g_autofree uint32_t *frame_numbers = g_new0(uint32_t, graph->frames.count);
    Page page = {export, graph, {{0}}, json_object_new_array(), frame_numbers};
    html_side_init(&page.sides[STACK_AFTER], export->profile);
    html_side_init(&page.sides[STACK_BEFORE], export->baseline);
    json_object *root = describe_profile(&page);

    const char *text = (const char *)PAGE;
    const char *mark = strstr(text, PROFILE_MARK);
    fwrite(text, 1, mark - text, stream);
    write_json_as_script(stream,
                         json_object_to_json_string_ext(root, JSON_C_TO_STRING_PLAIN |
                                                                  JSON_C_TO_STRING_NOSLASHESCAPE));
    fputs(mark + strlen(PROFILE_MARK), stream);

    json_object_put(root);
    html_side_clear(&page.sides[STACK_BEFORE]);
    html_side_clear(&page.sides[STACK_AFTER]);
    return true;
}
