#include "config.h"

#include "formats/trace_file.h"

#include <errno.h>
#include <zstd.h>

typedef struct {
    uint32_t function;
    bool is_split_part;
} Symbol;

/* What stands for a split part among the open frames: one that went on in its function's frame, and
 * one that has its own, since the function's first half was inlined. */
enum { GOING_ON = 0, PART_WITH_FRAME = G_MAXINT32 };

typedef struct {
    uint32_t number;
    GArray *functions; /* uint32_t: of the open frames */
} OpenStack;

typedef struct TraceInput {
    FILE *stream;
    ZSTD_DCtx *zstd;
    ZSTD_inBuffer packed;
    bool is_frame_whole;
    uint8_t buffer[1 << 16];

    GByteArray *piece;
    TraceUnpacker fields; /* of the piece */
    uint64_t kind;
    bool has_events;

    TABLE(Symbol) symbols;
    TABLE(OpenStack) stacks;
    GArray *functions; /* of the running stack */
    uint64_t time;
} TraceInput;

static bool refuse_damage(GError **error)
{
    return profile_refuse(error, "it is damaged");
}

/* ---- Pieces ---- */

/* Fills `bytes`, or with a size of 0 reads to the frame's end, where the checksum is. */
static bool decompress(TraceInput *input, void *bytes, size_t size, GError **error)
{
    ZSTD_outBuffer out = {bytes, size, 0};
    while (size ? out.pos < size : !input->is_frame_whole) {
        if (input->packed.pos == input->packed.size)
            input->packed = (ZSTD_inBuffer){
                input->buffer, fread(input->buffer, 1, sizeof input->buffer, input->stream), 0};
        const size_t progress = out.pos + input->packed.pos;
        const size_t left = ZSTD_decompressStream(input->zstd, &out, &input->packed);
        const bool is_stuck = out.pos + input->packed.pos == progress;
        if (ZSTD_isError(left) || (is_stuck && input->packed.size))
            return refuse_damage(error);
        if (is_stuck)
            return profile_refuse(error, "%s",
                                  ferror(input->stream) ? g_strerror(errno) : "it is cut short");
        input->is_frame_whole = !left;
    }
    return true;
}

static bool read_number(TraceInput *input, uint64_t *number, GError **error)
{
    uint8_t bytes[4];
    for (size_t size = 0; size < sizeof bytes; size++) {
        if (!decompress(input, &bytes[size], 1, error))
            return false;
        if (bytes[size] < 0x80) {
            *number = trace_unpack_number(&(TraceUnpacker){.at = bytes, .end = bytes + size + 1});
            return true;
        }
    }
    return refuse_damage(error);
}

static bool read_piece(TraceInput *input, GError **error)
{
    uint64_t size = 0;
    if (!read_number(input, &input->kind, error) || !read_number(input, &size, error))
        return false;
    if (size > TRACE_PIECE_LIMIT)
        return refuse_damage(error);
    uint8_t *bytes = g_byte_array_set_size(input->piece, size + 1)->data;
    bytes[size] = '\0';
    input->fields = (TraceUnpacker){.at = bytes, .end = bytes + size};
    return (!size && input->kind != TRACE_PIECE_END) || decompress(input, bytes, size, error);
}

/* ---- Tables ---- */

static uint32_t take_below(TraceUnpacker *fields, uint64_t limit)
{
    const uint64_t number = trace_unpack_number(fields);
    fields->has_failed |= number >= limit;
    return number;
}

static const char *take_text(TraceReader *reader)
{
    return profile_intern_text(reader->names, (const char *)reader->input->fields.at);
}

static bool add_frame(TraceReader *reader, TraceUnpacker *fields)
{
    TraceFrame frame = {.caller = take_below(fields, reader->frames.count)};
    frame.function = take_below(fields, reader->names->functions.count);
    frame.location.file = take_below(fields, reader->names->files.count);
    frame.location.line = take_below(fields, UINT32_MAX);
    return frame.function && table_append(&reader->frames.any, &frame);
}

static bool add_name(TraceReader *reader, TraceUnpacker *fields)
{
    Profile *names = reader->names;
    switch (reader->input->kind) {
    case TRACE_PIECE_PROCESS: {
        const uint32_t pid = take_below(fields, UINT32_MAX);
        return table_append(&names->processes.any,
                            &(ProfileProcess){take_text(reader), pid, .trigger = ""}) == 1;
    }
    case TRACE_PIECE_THREAD: {
        const uint32_t number = take_below(fields, UINT32_MAX);
        return table_append(&names->threads.any,
                            &(ProfileThread){1, number, take_text(reader), 0}) == number;
    }
    case TRACE_PIECE_FUNCTION: {
        const uint32_t flags = take_below(fields, 2) ? PROFILE_FUNCTION_REGION : 0;
        return table_append(
            &names->functions.any,
            &(ProfileFunction){take_text(reader), .twin = names->functions.count, .flags = flags});
    }
    case TRACE_PIECE_SYMBOL: {
        const uint32_t function = take_below(fields, names->functions.count);
        return table_append(&reader->input->symbols.any,
                            &(Symbol){function, take_below(fields, 2)});
    }
    case TRACE_PIECE_TYPE:
        return table_append(&names->types.any, (const void *)&(const char *){take_text(reader)});
    case TRACE_PIECE_FILE:
        return table_append(&names->files.any, (const void *)&(const char *){take_text(reader)});
    default:
        return false;
    }
}

/* Reads on to the next block of events, or to the end. */
static bool find_events(TraceReader *reader, GError **error)
{
    TraceInput *input = reader->input;
    while (read_piece(input, error)) {
        if (input->kind == TRACE_PIECE_EVENTS || input->kind == TRACE_PIECE_END) {
            input->has_events = true;
            return reader->names->processes.count > 1 || refuse_damage(error);
        }
        const bool is_sound = input->kind == TRACE_PIECE_FRAME
                                  ? add_frame(reader, &input->fields)
                                  : !input->has_events && add_name(reader, &input->fields);
        if (!is_sound || input->fields.has_failed)
            return refuse_damage(error);
    }
    return false;
}

static bool read_magic(FILE *stream, GError **error)
{
    char head[sizeof TRACE_MAGIC];
    const size_t size = fread(head, 1, sizeof head, stream);
    if (ferror(stream))
        return profile_refuse(error, "%s", g_strerror(errno));
    if (size < sizeof head || memcmp(head, TRACE_MAGIC, sizeof head - 1) != 0)
        return profile_refuse(error, size ? "it is not a trace; --trace=calls,heap records one"
                                          : "it is empty");
    return head[sizeof head - 1] == TRACE_VERSION ||
           profile_refuse(error, "it is a trace of a later release of vgprof");
}

TraceReader *trace_reader_new(FILE *stream, GError **error)
{
    TraceInput *input = g_new0(TraceInput, 1);
    input->stream = stream;
    input->zstd = ZSTD_createDCtx();
    input->piece = g_byte_array_new();
    TABLE_INIT(input->symbols, 0);
    TABLE_INIT(input->stacks, sizeof(uint32_t));
    g_autoptr(TraceReader) reader = g_new0(TraceReader, 1);
    reader->input = input;
    reader->names = profile_new();
    TABLE_INIT(reader->frames, 0);
    return read_magic(stream, error) && find_events(reader, error) ? g_steal_pointer(&reader)
                                                                   : NULL;
}

void trace_reader_free(TraceReader *reader)
{
    TraceInput *input = reader->input;
    for (uint32_t id = 1; id < input->stacks.count; id++)
        g_array_unref(input->stacks.at[id].functions);
    table_clear(&input->stacks.any);
    table_clear(&input->symbols.any);
    g_byte_array_unref(input->piece);
    ZSTD_freeDCtx(input->zstd);
    g_free(input);
    table_clear(&reader->frames.any);
    profile_free(reader->names);
    g_free(reader);
}

/* ---- Events ---- */

static bool select_stack(const TraceReader *reader, TraceEvent *event)
{
    TraceInput *input = reader->input;
    event->stack = table_intern(&input->stacks.any, &(OpenStack){.number = event->stack});
    OpenStack *stack = &input->stacks.at[event->stack];
    if (!stack->functions)
        stack->functions = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    input->functions = stack->functions;
    return event->thread && event->thread < reader->names->threads.count;
}

static uint32_t innermost(const GArray *functions)
{
    return functions->len ? g_array_index(functions, uint32_t, functions->len - 1) : 0;
}

/* As in the profile, a part that the compiler split off a function goes on in its frame. */
static bool enter(const TraceInput *input, TraceEvent *event)
{
    if (event->function >= input->symbols.count || !input->symbols.at[event->function].function)
        return false;
    const Symbol symbol = input->symbols.at[event->function];
    const bool goes_on = symbol.is_split_part && innermost(input->functions) == symbol.function;
    const uint32_t open = goes_on                ? GOING_ON
                          : symbol.is_split_part ? PART_WITH_FRAME
                                                 : symbol.function;
    g_array_append_val(input->functions, open);
    event->function = symbol.function;
    if (goes_on)
        event->kind = TRACE_NOTHING;
    return true;
}

static bool leave(GArray *functions, TraceEvent *event)
{
    if (!functions->len)
        return false;
    if (innermost(functions) == GOING_ON)
        event->kind = TRACE_NOTHING;
    g_array_set_size(functions, functions->len - 1);
    return true;
}

static bool check_event(const TraceReader *reader, TraceEvent *event)
{
    TraceInput *input = reader->input;
    if (event->time < input->time || (event->kind != TRACE_RUN && !input->functions))
        return false;
    input->time = event->time;
    switch (event->kind) {
    case TRACE_RUN:
        return select_stack(reader, event);
    case TRACE_ENTER:
    case TRACE_OPEN:
        return enter(input, event);
    case TRACE_EXIT:
        return leave(input->functions, event);
    default:
        return event->frame < reader->frames.count && event->type < reader->names->types.count;
    }
}

bool trace_reader_next(TraceReader *reader, TraceEvent *event, GError **error)
{
    TraceInput *input = reader->input;
    while (input->kind == TRACE_PIECE_EVENTS) {
        if (trace_unpack(&input->fields, event)) {
            if (!check_event(reader, event))
                return refuse_damage(error);
            if (event->kind != TRACE_NOTHING)
                return true;
        } else if (input->fields.has_failed) {
            return refuse_damage(error);
        } else if (!find_events(reader, error)) {
            return false;
        }
    }
    return false;
}
