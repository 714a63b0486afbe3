/* A pprof file is one gzipped protobuf message. Messages that follow each other read as their sum,
 * so it is written an entry at a time and is never whole in memory. */
#include "config.h"

#include <zlib.h>

#include "formats/coarse_profile.h"
#include "formats/export.h"
#include "formats/flame_graph.h"
#include "generated/pprof.pb-c.h"
#include "profile/group.h"

enum { CHUNK_SIZE = 1 << 16 };

/* pprof's location: a line in a function, and the location that this was inlined at, if any. */
typedef struct {
    uint32_t inlined_at;
    uint32_t function; /* a row of `functions` */
    uint32_t line;
} Place;

/* In pprof the file belongs to the function, so one with lines from two files is two. */
typedef struct {
    uint32_t function;
    uint32_t file;
} FunctionInFile;

/* What a sample needs of each context, side by side because stacks are walked at random. */
typedef struct {
    uint32_t call;   /* the place that called it or inlined it; 0 for a first frame */
    uint32_t caller; /* the context of the real frame that has that place */
    uint32_t thread;
} Link;

typedef struct {
    const Profile *profile;
    FILE *stream;
    z_stream zip;
    GByteArray *unzipped;

    GHashTable *string_ids;
    TABLE(Place) places;
    TABLE(FunctionInFile) functions;
    Link *links;
    uint32_t *stack; /* room for the deepest */
    uint32_t events[PROFILE_EVENT_LIMIT];
    size_t event_count;
} Writer;

/* ---- Output ---- */

static void compress_pending(Writer *writer, int flush)
{
    writer->zip.next_in = writer->unzipped->data;
    writer->zip.avail_in = writer->unzipped->len;
    do {
        uint8_t zipped[CHUNK_SIZE];
        writer->zip.next_out = zipped;
        writer->zip.avail_out = sizeof zipped;
        deflate(&writer->zip, flush);
        fwrite(zipped, 1, sizeof zipped - writer->zip.avail_out, writer->stream);
    } while (writer->zip.avail_out == 0);
    g_byte_array_set_size(writer->unzipped, 0);
}

static void write_part(Writer *writer, const Pprof__Profile *part)
{
    const size_t start = writer->unzipped->len;
    g_byte_array_set_size(writer->unzipped, start + pprof__profile__get_packed_size(part));
    pprof__profile__pack(part, writer->unzipped->data + start);
    if (writer->unzipped->len >= CHUNK_SIZE)
        compress_pending(writer, Z_NO_FLUSH);
}

/* Adds one entry to a repeated field of the profile. */
#define WRITE_ENTRY(writer, field, entry)                                                          \
    do {                                                                                           \
        Pprof__Profile part = PPROF__PROFILE__INIT;                                                \
        part.n_##field = 1;                                                                        \
        part.field = (__typeof__(*part.field)[]){entry};                                           \
        write_part(writer, &part);                                                                 \
    } while (0)

static int64_t intern_string(Writer *writer, const char *text)
{
    void *id = NULL;
    if (g_hash_table_lookup_extended(writer->string_ids, text, NULL, &id))
        return GPOINTER_TO_UINT(id);
    const unsigned count = g_hash_table_size(writer->string_ids);
    g_hash_table_insert(writer->string_ids, g_strdup(text), GUINT_TO_POINTER(count));
    g_autofree char *line = export_make_line(text);
    WRITE_ENTRY(writer, strings, line);
    return count;
}

/* ---- Samples ---- */

/* With no location, the line is unknown and the file is the function's own. */
static uint32_t intern_place(Writer *writer, uint32_t context_id, uint32_t location_id)
{
    const Profile *profile = writer->profile;
    const ProfileContext *context = &profile->contexts.at[context_id];
    const ProfileLocation *location = &profile->locations.at[location_id];
    const FunctionInFile function = {
        context->function,
        location->file ? location->file : profile->functions.at[context->function].file};
    const Place place = {context->kind == PROFILE_INLINED ? writer->links[context_id].call : 0,
                         table_intern(&writer->functions.any, &function), location->line};
    return table_intern(&writer->places.any, &place);
}

static uint32_t find_host(const Writer *writer, uint32_t context)
{
    const bool is_inlined = writer->profile->contexts.at[context].kind == PROFILE_INLINED;
    return is_inlined ? writer->links[context].caller : context;
}

static void link_contexts(Writer *writer)
{
    const ProfileContext *contexts = writer->profile->contexts.at;
    for (uint32_t id = 1; id < writer->profile->contexts.count; id++) {
        const uint32_t parent = contexts[id].parent;
        Link *link = &writer->links[id];
        link->thread = parent ? writer->links[parent].thread : contexts[id].thread;
        if (contexts[parent].kind != PROFILE_ROOT) {
            link->call = intern_place(writer, parent, contexts[id].location);
            link->caller = find_host(writer, parent);
        }
    }
}

static Pprof__Label make_label(Writer *writer, const char *key, const char *text)
{
    Pprof__Label label = PPROF__LABEL__INIT;
    label.key = intern_string(writer, key);
    label.text = intern_string(writer, text);
    return label;
}

typedef struct {
    Pprof__Label thread;
    Pprof__Label process;
} ThreadLabels;

static ThreadLabels *label_threads(Writer *writer)
{
    const Profile *profile = writer->profile;
    ThreadLabels *labels = g_new(ThreadLabels, profile->threads.count);
    for (uint32_t id = 0; id < profile->threads.count; id++) {
        const ProfileThread *thread = &profile->threads.at[id];
        const bool is_named = id && *thread->name;
        g_autofree char *number = g_strdup_printf("%u", thread->number);
        g_autofree char *pid = g_strdup_printf("%u", profile->processes.at[thread->process].pid);
        labels[id].thread = make_label(writer, "thread", is_named ? thread->name : number);
        labels[id].process = make_label(writer, "process", pid);
    }
    return labels;
}

/* What a context cost on one line. */
typedef struct {
    uint32_t context;
    uint32_t location;
    const ProfileHeapRow *blocks; /* NULL for the costs of code */
    const Columns *costs;
    uint32_t row; /* of `costs` */
} Source;

/* Writes nothing if there are no costs. */
static void write_sample(Writer *writer, ThreadLabels *threads, Source source)
{
    const Profile *profile = writer->profile;
    const uint32_t context = source.context;
    const ProfileHeapRow *row = source.blocks;
    uint64_t values[PROFILE_EVENT_LIMIT];
    uint64_t any = 0;
    for (size_t i = 0; i < writer->event_count; i++)
        any |= values[i] = columns_get(source.costs, writer->events[i], source.row);
    if (!any)
        return;

    Pprof__Sample sample = PPROF__SAMPLE__INIT;
    sample.values = values;
    sample.n_values = writer->event_count;
    sample.locations = writer->stack;
    writer->stack[sample.n_locations++] = intern_place(writer, context, source.location);
    for (const Link *link = &writer->links[find_host(writer, context)]; link->call;
         link = &writer->links[link->caller])
        writer->stack[sample.n_locations++] = link->call;

    ThreadLabels *own = &threads[writer->links[context].thread];
    Pprof__Label type;
    Pprof__Label heap;
    sample.labels = (Pprof__Label *[]){&own->thread, &own->process, &type, &heap};
    sample.n_labels = row ? 4 : 2;
    if (row) {
        type = make_label(writer, "type", row->type ? profile->types.at[row->type] : GROUP_UNTYPED);
        heap = make_label(writer, "heap", group_heap_names[row->heap]);
    }
    WRITE_ENTRY(writer, samples, &sample);
}

/* What a context has beyond the lines that are its own has no line. */
static void write_code_samples(Writer *writer, ThreadLabels *threads)
{
    const Profile *profile = writer->profile;
    g_auto(Columns) rest = {0};
    for (uint32_t id = 1; id < profile->contexts.count; id++)
        columns_add_row(&rest, id, &profile->context_costs, id);
    for (uint32_t id = 1; id < profile->lines.count && !ferror(writer->stream); id++) {
        const ProfileLine *line = &profile->lines.at[id];
        if (!line->context || !line->location)
            continue;
        write_sample(writer, threads,
                     (Source){line->context, line->location, NULL, &profile->line_costs, id});
        EVENT_FOR_EACH (event, profile->line_costs.events)
            columns_add(&rest, event, line->context, -columns_get(&profile->line_costs, event, id));
    }
    for (uint32_t id = 1; id < profile->contexts.count && !ferror(writer->stream); id++)
        write_sample(writer, threads, (Source){id, 0, NULL, &rest, id});
}

/* ---- What the samples refer to ---- */

static void write_header(Writer *writer, const Export *export)
{
    const Profile *profile = writer->profile;
    intern_string(writer, "");
    for (uint32_t id = 0; id < profile->event_count; id++) {
        if (!export_knows_event(profile, id))
            continue;
        writer->events[writer->event_count++] = id;
        Pprof__ValueType type = PPROF__VALUE_TYPE__INIT;
        type.name = intern_string(writer, profile->events[id].name);
        type.unit =
            intern_string(writer, profile->events[id].unit == PROFILE_BYTES ? "bytes" : "count");
        WRITE_ENTRY(writer, sample_types, &type);
    }

    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.default_sample_type = intern_string(writer, profile->events[export->event].name);
    write_part(writer, &part);
    g_auto(GStrv) notes = export_list_notes(export->profile);
    for (char **note = notes; *note; note++) {
        const int64_t comment = intern_string(writer, *note);
        WRITE_ENTRY(writer, comments, comment);
    }
}

/* pprof names the profile after its first mapping, so the program goes first. The flags keep it
 * from looking for the files. */
static void write_mappings(Writer *writer, bool programs)
{
    const Profile *profile = writer->profile;
    for (uint32_t id = 1; id < profile->objects.count; id++) {
        if (programs != (bool)(profile->objects.at[id].flags & PROFILE_OBJECT_PROGRAM))
            continue;
        Pprof__Mapping mapping = PPROF__MAPPING__INIT;
        mapping.id = id;
        mapping.path = intern_string(writer, profile->objects.at[id].path);
        mapping.has_functions = mapping.has_files = true;
        mapping.has_lines = mapping.has_inlined_frames = true;
        WRITE_ENTRY(writer, mappings, &mapping);
    }
}

static void write_place(Writer *writer, uint32_t id)
{
    const Place *places = writer->places.at;
    Pprof__Location location = PPROF__LOCATION__INIT;
    for (uint32_t at = id; at; at = places[at].inlined_at)
        location.n_lines++;
    g_autofree Pprof__Line *lines = g_new(Pprof__Line, location.n_lines);
    g_autofree Pprof__Line **pointers = g_new(Pprof__Line *, location.n_lines);
    for (uint32_t at = id, i = 0; at; at = places[at].inlined_at, i++) {
        pprof__line__init(&lines[i]);
        lines[i].function = places[at].function;
        lines[i].line = places[at].line;
        pointers[i] = &lines[i];
    }
    const uint32_t function = writer->functions.at[places[id].function].function;
    location.id = id;
    location.mapping = writer->profile->functions.at[function].object;
    location.lines = pointers;
    WRITE_ENTRY(writer, locations, &location);
}

static void write_functions(Writer *writer)
{
    const Profile *profile = writer->profile;
    g_auto(GStrv) names = profile_unique_names(profile);
    for (uint32_t id = 1; id < writer->functions.count; id++) {
        const FunctionInFile *row = &writer->functions.at[id];
        const ProfileFunction *source = &profile->functions.at[row->function];
        Pprof__Function function = PPROF__FUNCTION__INIT;
        function.id = id;
        function.name =
            intern_string(writer, row->function ? names[row->function] : STACK_NONE_NAME);
        function.file = row->file ? intern_string(writer, profile->files.at[row->file]) : 0;
        function.first_line = row->file == source->file ? source->line : 0;
        WRITE_ENTRY(writer, functions, &function);
    }
}

static void write_profile(Writer *writer, const Export *export)
{
    const Profile *profile = writer->profile;
    write_header(writer, export);
    write_mappings(writer, true);
    write_mappings(writer, false);

    link_contexts(writer);
    g_autofree ThreadLabels *threads = label_threads(writer);
    write_code_samples(writer, threads);
    for (uint32_t id = 1; id < profile->heap.count && !ferror(writer->stream); id++) {
        const ProfileHeapRow *row = &profile->heap.at[id];
        write_sample(writer, threads,
                     (Source){row->context, row->location, row, &profile->heap_costs, id});
    }

    for (uint32_t id = 1; id < writer->places.count; id++)
        write_place(writer, id);
    write_functions(writer);
    compress_pending(writer, Z_FINISH);
}

bool pprof_write(const Export *export, FILE *stream, GError **error)
{
    enum { GZIP_FORMAT = 16, MEMORY_LEVEL = 8 };
    g_autoptr(Profile) coarse =
        export->threshold > 0 ? coarse_profile_new(export->profile, export->threshold) : NULL;
    Writer writer = {.profile = coarse ? coarse : export->profile, .stream = stream};
    const int status = deflateInit2(&writer.zip, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + GZIP_FORMAT,
                                    MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    if (status != Z_OK) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOMEM, "cannot compress: %s", zError(status));
        return false;
    }
    writer.unzipped = g_byte_array_new();
    writer.string_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    TABLE_INIT(writer.places, sizeof(Place));
    TABLE_INIT(writer.functions, sizeof(FunctionInFile));
    writer.links = g_new0(Link, writer.profile->contexts.count);
    writer.stack = g_new(uint32_t, writer.profile->contexts.count);

    write_profile(&writer, export);

    g_free(writer.stack);
    g_free(writer.links);
    table_clear(&writer.functions.any);
    table_clear(&writer.places.any);
    g_hash_table_unref(writer.string_ids);
    g_byte_array_unref(writer.unzipped);
    deflateEnd(&writer.zip);
    return true;
}
