#include "config.h"

#include "cli/trace_view.h"

#include <inttypes.h>
#include <json.h>

#include "cli/terminal.h"
#include "profile/short_name.h"

/* A trace has millions of events, so each name is escaped once, and no event becomes a JSON tree.
 */
typedef struct {
    const TraceReader *reader;
    FILE *stream;
    char **functions;
    char **types;
    char **files;
    uint32_t pid;
    uint32_t track_count;
    TraceStep entry; /* in text: one that waits to see whether it has anything inside */
    bool has_entry;
} View;

typedef char *Escaper(const char *text);

static char *quote_for_json(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_object *string = json_object_new_string(valid);
    char *quoted = g_strdup(json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(string);
    return quoted;
}

static char **escape_all(const char *const *texts, uint32_t count, const char *none,
                         Escaper *escape)
{
    char **escaped = g_new0(char *, count + 1);
    escaped[0] = g_strdup(none);
    for (uint32_t id = 1; id < count; id++)
        escaped[id] = escape(texts[id]);
    return escaped;
}

static const char *verb_of(const TraceEvent *event)
{
    return event->kind == TRACE_ALLOCATE ? "allocate"
           : event->kind == TRACE_FREE   ? "free"
           : event->kind == TRACE_EXIT   ? "exit"
                                         : "enter";
}

/* ---- Text ---- */

static void begin_line(const View *view, const TraceStep *step, const TraceStep *exit)
{
    enum { DEEPEST_INDENTATION = 100 };
    if (exit)
        fprintf(view->stream, "%14" PRIu64 " %12" PRIu64, step->event.time, exit->duration);
    else
        fprintf(view->stream, "%14" PRIu64 "             ", step->event.time);
    fprintf(view->stream, " %6u %5u | %*s", step->thread, step->track,
            2 * MIN(step->depth, DEEPEST_INDENTATION), "");
    if (step->depth > DEEPEST_INDENTATION)
        fprintf(view->stream, "[%u] ", step->depth);
}

static void write_waiting_entry(View *view, const TraceStep *exit)
{
    const TraceEvent *event = &view->entry.event;
    begin_line(view, &view->entry, exit);
    fprintf(view->stream, "%s%s%s\n", view->functions[event->function], exit ? ";" : " {",
            event->kind == TRACE_OPEN ? " /* entered earlier */" : "");
    view->has_entry = false;
}

static void write_heap_line(const View *view, const TraceStep *step)
{
    enum { FRAMES_SHOWN = 3 };
    const TraceEvent *event = &step->event;
    const TraceFrame *frames = view->reader->frames.at;
    begin_line(view, step, NULL);
    fprintf(view->stream, "/* %s %" PRIu64 " B at 0x%" PRIx64 "%s%s", verb_of(event), event->size,
            event->address, event->type ? ", " : "", view->types[event->type]);
    for (uint32_t id = event->frame, shown = 0; id && shown < FRAMES_SHOWN;
         id = frames[id].caller) {
        fprintf(view->stream, "%s%s", shown++ ? " < " : ", in ",
                view->functions[frames[id].function]);
        const char *file = view->files[frames[id].location.file];
        if (frames[id].location.line)
            fprintf(view->stream, " (%s:%u)", basename(file), frames[id].location.line);
    }
    fputs(" */\n", view->stream);
}

static void write_text(const TraceStep *step, void *context)
{
    View *view = context;
    const bool is_exit = step->event.kind == TRACE_EXIT;
    if (view->has_entry) {
        const bool is_leaf = is_exit && !step->is_cut && step->track == view->entry.track;
        write_waiting_entry(view, is_leaf ? step : NULL);
        if (is_leaf)
            return;
    }
    if (is_exit) {
        begin_line(view, step, step);
        fprintf(view->stream, "} /* %s%s */\n", view->functions[step->event.function],
                step->is_cut ? ", still running" : "");
    } else if (trace_is_heap_event(&step->event)) {
        write_heap_line(view, step);
    } else {
        view->entry = *step;
        view->has_entry = true;
    }
}

/* ---- JSON ---- */

static void write_block_members(const View *view, const TraceEvent *event)
{
    const TraceFrame *frames = view->reader->frames.at;
    const ProfileLocation location = frames[event->frame].location;
    fprintf(view->stream, "\"address\":\"0x%" PRIx64 "\",\"size\":%" PRIu64 ",\"type\":%s,",
            event->address, event->size, view->types[event->type]);
    if (location.line)
        fprintf(view->stream, "\"file\":%s,\"line\":%u,", view->files[location.file],
                location.line);
    fputs("\"stack\":[", view->stream);
    for (uint32_t id = event->frame; id; id = frames[id].caller) {
        fputs(view->functions[frames[id].function], view->stream);
        fputs(frames[id].caller ? "," : "", view->stream);
    }
    fputc(']', view->stream);
}

static void write_json_line(const TraceStep *step, void *context)
{
    const View *view = context;
    const TraceEvent *event = &step->event;
    fprintf(view->stream,
            "{\"time\":%" PRIu64 ",\"thread\":%u,\"track\":%u,\"depth\":%u,\"event\":\"%s\",",
            event->time, step->thread, step->track, step->depth, verb_of(event));
    if (trace_is_heap_event(event))
        write_block_members(view, event);
    else if (event->kind == TRACE_EXIT)
        fprintf(view->stream, "\"name\":%s,\"duration\":%" PRIu64 ",\"self\":%" PRIu64 "%s",
                view->functions[event->function], step->duration, step->self,
                step->is_cut ? ",\"still_running\":true" : "");
    else
        fprintf(view->stream, "\"name\":%s%s", view->functions[event->function],
                event->kind == TRACE_OPEN ? ",\"entered_earlier\":true" : "");
    fputs("}\n", view->stream);
}

static void write_chrome_name(const View *view, const char *subject, uint32_t track,
                              const char *name)
{
    g_autofree char *quoted = quote_for_json(name);
    fprintf(view->stream,
            "{\"ph\":\"M\",\"pid\":%u,\"tid\":%u,\"name\":\"%s_name\",\"args\":{\"name\":%s}}",
            view->pid, track, subject, quoted);
}

/* An instruction stands for a microsecond. */
static void write_chrome_event(const TraceStep *step, void *context)
{
    View *view = context;
    const TraceEvent *event = &step->event;
    if (step->track > view->track_count) {
        const char *name = view->reader->names->threads.at[step->thread].name;
        g_autofree char *title =
            g_strdup_printf("thread %u%s%s", step->thread, *name ? " " : "", name);
        fputs(",\n", view->stream);
        write_chrome_name(view, "thread", ++view->track_count, title);
    }
    fprintf(view->stream, ",\n{\"pid\":%u,\"tid\":%u,\"ts\":%" PRIu64 ",", view->pid, step->track,
            event->time);
    if (trace_is_heap_event(event)) {
        fprintf(view->stream, "\"ph\":\"i\",\"name\":\"%s\",\"args\":{", verb_of(event));
        write_block_members(view, event);
        fputs("}}", view->stream);
    } else {
        fprintf(view->stream, "\"ph\":\"%c\",\"name\":%s}", event->kind == TRACE_EXIT ? 'E' : 'B',
                view->functions[event->function]);
    }
}

bool trace_view_write(TraceReader *reader, const TraceLimits *limits, TraceFormat format,
                      bool has_full_names, FILE *stream, GError **error)
{
    static TraceViewer *const viewers[] = {write_text, write_json_line, write_chrome_event};
    const Profile *names = reader->names;
    const bool is_text = format == TRACE_AS_TEXT;
    Escaper *escape = is_text ? terminal_clean : quote_for_json;
    const char *none = is_text ? "" : "null";
    g_auto(GStrv) chosen =
        is_text && !has_full_names ? short_name_list(names) : profile_unique_names(names);
    g_auto(GStrv) functions =
        escape_all((const char *const *)chosen, names->functions.count, none, escape);
    g_auto(GStrv) types = escape_all(names->types.at, names->types.count, none, escape);
    g_auto(GStrv) files = escape_all(names->files.at, names->files.count, none, escape);
    View view = {reader, stream, functions, types, files, .pid = names->processes.at[1].pid};

    if (is_text)
        fprintf(stream, "%14s %12s %6s %5s | %s\n", "CLOCK", "DURATION", "THREAD", "TRACK",
                "EVENT");
    if (format == TRACE_AS_CHROME_EVENTS) {
        fputs("{\"traceEvents\":[\n", stream);
        write_chrome_name(&view, "process", 0, names->processes.at[1].command);
    }
    const bool is_whole = trace_replay(reader, limits, viewers[format], &view, error);
    if (format == TRACE_AS_CHROME_EVENTS)
        fputs("\n]}\n", stream);
    return is_whole;
}
