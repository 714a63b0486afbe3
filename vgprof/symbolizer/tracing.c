#include "config.h"

#include "symbolizer/tracing.h"

#include "formats/trace_file.h"

typedef struct {
    uint32_t *contexts; /* by node */
    uint32_t *types;    /* by tally */
} Segment;

/* A block's type may show only at its end, so an allocation has one if all its like agree. */
typedef struct {
    uint32_t context;
    uint32_t type_name;
    uint32_t size_class;
    uint32_t type;
    bool is_seen;
} Allocation;

struct Tracing {
    const Naming *naming;
    TABLE(Segment) segments;
    TABLE(Allocation) allocations;

    const Heap *heap;
    TraceWriter *writer;
    /* By context: its frame in the file as a caller, and the frame that its heap events have. */
    uint32_t *callers;
    uint32_t *charged;
    uint32_t *latest; /* by context: the Allocation that was last found for it */
    uint32_t frame_count;
    GByteArray *block;
};

Tracing *tracing_new(const Naming *naming)
{
    Tracing *tracing = g_new0(Tracing, 1);
    tracing->naming = naming;
    TABLE_INIT(tracing->segments, 0);
    TABLE_INIT(tracing->allocations, offsetof(Allocation, type));
    return tracing;
}

static Allocation allocation_like(uint32_t context, uint32_t type_name, uint64_t size)
{
    return (Allocation){context, type_name, .size_class = heap_size_class(size)};
}

void tracing_add_segment(Tracing *tracing, const RawSegment *segment, uint32_t *contexts,
                         uint32_t *types)
{
    table_append(&tracing->segments.any, &(Segment){contexts, types});
    g_auto(Table) origins;
    raw_index_origins(segment, &origins);
    RawCursor tallies = {.array = &segment->tallies};
    for (const RecordTally *tally; (tally = raw_next(&tallies));) {
        const RecordOrigin *origin = table_row(&origins, table_find(&origins, &tally->origin));
        const Allocation key =
            allocation_like(contexts[origin->node], origin->type_name, tally->largest);
        const uint32_t id = table_intern(&tracing->allocations.any, &key);
        Allocation *allocation = &tracing->allocations.at[id];
        const uint32_t type = types[tallies.number];
        allocation->type = !allocation->is_seen || allocation->type == type ? type : 0;
        allocation->is_seen = true;
    }
}

/* ---- Names ---- */

static void write_named(TraceWriter *writer, TracePiece kind, const uint64_t *number,
                        const char *text)
{
    trace_writer_add(writer, kind, number, number != NULL, text, strlen(text));
}

static void write_names(const Naming *naming, TraceWriter *writer)
{
    const Profile *profile = naming->profile;
    const ProfileProcess *process = &profile->processes.at[NAMING_PROCESS];
    write_named(writer, TRACE_PIECE_PROCESS, &(uint64_t){process->pid}, process->command);
    for (uint64_t id = 1; id < naming->raw->threads.count; id++)
        write_named(writer, TRACE_PIECE_THREAD, &id, naming->raw->threads.at[id].name);

    g_auto(GStrv) names = profile_unique_names(profile);
    for (uint32_t id = 1; id < profile->functions.count; id++) {
        const uint64_t is_region = (profile->functions.at[id].flags & PROFILE_FUNCTION_REGION) != 0;
        write_named(writer, TRACE_PIECE_FUNCTION, &is_region, names[id]);
    }
    for (uint32_t id = 1; id < naming->raw->functions.count; id++) {
        const uint64_t symbol[] = {naming->functions[id].id, naming->functions[id].is_split_part};
        trace_writer_add(writer, TRACE_PIECE_SYMBOL, symbol, G_N_ELEMENTS(symbol), NULL, 0);
    }
    for (uint32_t id = 1; id < profile->types.count; id++)
        write_named(writer, TRACE_PIECE_TYPE, NULL, profile->types.at[id]);
    for (uint32_t id = 1; id < profile->files.count; id++)
        write_named(writer, TRACE_PIECE_FILE, NULL, profile->files.at[id]);
}

/* ---- Stacks ---- */

/* The frames of the context's callers must have been written. */
static uint32_t write_frame(Tracing *tracing, uint32_t id, uint32_t location)
{
    const Profile *profile = tracing->naming->profile;
    const ProfileContext *context = &profile->contexts.at[id];
    const ProfileLocation place = profile->locations.at[location];
    const uint64_t fields[] = {tracing->callers[context->parent], context->function, place.file,
                               place.line};
    trace_writer_add(tracing->writer, TRACE_PIECE_FRAME, fields, G_N_ELEMENTS(fields), NULL, 0);
    return ++tracing->frame_count;
}

static void write_callers(Tracing *tracing, uint32_t context)
{
    const ProfileContext *contexts = tracing->naming->profile->contexts.at;
    g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t id = contexts[context].parent;
         contexts[id].kind != PROFILE_ROOT && !tracing->callers[id]; id = contexts[id].parent)
        g_array_append_val(missing, id);
    for (guint i = missing->len; i-- > 0;) {
        const uint32_t id = g_array_index(missing, uint32_t, i);
        tracing->callers[id] = write_frame(tracing, id, 0);
    }
}

static uint32_t frame_for(Tracing *tracing, uint32_t context)
{
    if (!tracing->charged[context] && tracing->naming->profile->contexts.at[context].function) {
        ProfileHeapRow row = {0};
        heap_charge(tracing->heap, context, &row);
        write_callers(tracing, row.context);
        tracing->charged[context] = write_frame(tracing, row.context, row.location);
    }
    return tracing->charged[context];
}

/* ---- Events ---- */

static uint32_t type_of_allocation(Tracing *tracing, const Allocation *key)
{
    uint32_t *latest = &tracing->latest[key->context];
    if (memcmp(&tracing->allocations.at[*latest], key, offsetof(Allocation, type)) != 0 || !*latest)
        *latest = table_find(&tracing->allocations.any, key);
    return tracing->allocations.at[*latest].type;
}

/* A reference that a damaged record has wrong becomes an unknown stack or type. */
static void name_heap_event(Tracing *tracing, uint32_t number, TraceEvent *event)
{
    const uint32_t known = number < tracing->segments.count ? number : 0;
    const RawSegment *raw = &tracing->naming->raw->segments.at[known];
    const Segment *segment = &tracing->segments.at[known];
    const uint32_t context =
        event->frame - 1 < raw->nodes.count ? segment->contexts[event->frame] : 0;
    event->frame = frame_for(tracing, context);
    if (event->kind == TRACE_FREE) {
        event->type = event->type - 1 < raw->tallies.count ? segment->types[event->type] : 0;
    } else {
        const Allocation key = allocation_like(context, event->type, event->size);
        event->type = type_of_allocation(tracing, &key);
    }
}

/* The times that this unpacks lack the steps of the events that it copies, but are packed again as
 * the same steps. */
static void write_block(Tracing *tracing, const RawTraceBlock *block)
{
    /* Each byte of a heap event's two references may become five. */
    enum { MOST_GROWTH = 3 };
    if (!block->head->heap_event_count) {
        trace_writer_add(tracing->writer, TRACE_PIECE_EVENTS, NULL, 0, block->bytes, block->size);
        return;
    }
    const size_t size = MIN(block->size, TRACE_PIECE_LIMIT / MOST_GROWTH);
    uint8_t *bytes =
        g_byte_array_set_size(tracing->block, size * MOST_GROWTH + TRACE_LONGEST_EVENT)->data;
    TraceUnpacker unpacker = {.at = block->bytes, .end = block->bytes + size};
    TracePacker packer = {.at = bytes};
    for (uint32_t index = 0;; index++) {
        const size_t offset =
            index < block->head->heap_event_count ? block->head->heap_events[index] : size;
        const uint8_t *next = block->bytes + MIN(offset, size);
        if (next < unpacker.at)
            break;
        packer.at = mempcpy(packer.at, unpacker.at, next - unpacker.at);
        unpacker.at = next;
        TraceEvent event;
        if (!trace_unpack(&unpacker, &event) || !trace_is_heap_event(&event))
            break;
        name_heap_event(tracing, block->segment, &event);
        trace_pack(&packer, &event);
    }
    trace_writer_add(tracing->writer, TRACE_PIECE_EVENTS, NULL, 0, bytes, packer.at - bytes);
}

void tracing_finish(Tracing *tracing, const Heap *heap, FILE *stream)
{
    const RawRecord *raw = tracing->naming->raw;
    const uint32_t context_count = tracing->naming->profile->contexts.count;
    tracing->callers = g_new0(uint32_t, context_count);
    tracing->charged = g_new0(uint32_t, context_count);
    tracing->latest = g_new0(uint32_t, context_count);
    tracing->block = g_byte_array_new();
    tracing->heap = heap;
    tracing->writer = trace_writer_new(stream);
    write_names(tracing->naming, tracing->writer);
    for (uint32_t id = 1; id < raw->trace.count; id++) {
        write_block(tracing, &raw->trace.at[id]);
        raw_release_trace(raw, id);
    }
    trace_writer_finish(tracing->writer);

    for (uint32_t id = 1; id < tracing->segments.count; id++) {
        g_free(tracing->segments.at[id].contexts);
        g_free(tracing->segments.at[id].types);
    }
    table_clear(&tracing->segments.any);
    g_free(tracing->callers);
    g_free(tracing->charged);
    g_free(tracing->latest);
    g_byte_array_unref(tracing->block);
    table_clear(&tracing->allocations.any);
    g_free(tracing);
}
