#include "formats/block_codec.h"

#include <string.h>
#include <zstd.h>

#include "formats/block_layout.h"
#include "record/number.h"

enum {
    COMPRESSION_LEVEL = 1,
    LINE_BYTES = 3 * 256, /* base64 writes three bytes at a time */
    PLAIN_BYTES = 1 << 17,
    LONGEST_NUMBER = 10,
};

G_STATIC_ASSERT(BLOCK_GROUP_ROWS *LONGEST_NUMBER <= PLAIN_BYTES);

typedef struct {
    FILE *stream;
    ZSTD_CCtx *compressor;
    uint64_t written; /* compressed bytes */
    uint64_t memory;  /* that the reader will need */
    size_t plain_size;
    size_t line_size;
    uint8_t plain[PLAIN_BYTES];
    uint8_t line[LINE_BYTES];
} Writer;

static void end_line(Writer *writer)
{
    g_autofree char *encoded = g_base64_encode(writer->line, writer->line_size);
    fprintf(writer->stream, "# %s\n", encoded);
    writer->written += writer->line_size;
    writer->line_size = 0;
}

static void compress_plain(Writer *writer, ZSTD_EndDirective directive)
{
    ZSTD_inBuffer input = {writer->plain, writer->plain_size, 0};
    size_t pending;
    do {
        ZSTD_outBuffer output = {writer->line, LINE_BYTES, writer->line_size};
        pending = ZSTD_compressStream2(writer->compressor, &output, &input, directive);
        if (ZSTD_isError(pending))
            g_error("cannot compress the profile: %s", ZSTD_getErrorName(pending));
        writer->line_size = output.pos;
        if (writer->line_size == LINE_BYTES)
            end_line(writer);
    } while (input.pos < input.size || (directive == ZSTD_e_end && pending));
    writer->plain_size = 0;
}

/* Returns where so many numbers can be packed, after which the caller calls end_numbers. */
static uint8_t *begin_numbers(Writer *writer, uint32_t count)
{
    if (writer->plain_size > PLAIN_BYTES - (size_t)count * LONGEST_NUMBER)
        compress_plain(writer, ZSTD_e_continue);
    return writer->plain + writer->plain_size;
}

static void end_numbers(Writer *writer, const uint8_t *end)
{
    writer->plain_size = end - writer->plain;
}

static void put_number(Writer *writer, uint64_t number)
{
    end_numbers(writer, number_pack(begin_numbers(writer, 1), number));
}

static void put_text(Writer *writer, const char *text)
{
    size_t left = strlen(text);
    writer->memory += left;
    put_number(writer, left);
    while (left) {
        if (writer->plain_size == PLAIN_BYTES)
            compress_plain(writer, ZSTD_e_continue);
        const size_t size = MIN(left, PLAIN_BYTES - writer->plain_size);
        memcpy(writer->plain + writer->plain_size, text, size);
        writer->plain_size += size;
        text += size;
        left -= size;
    }
}

static inline uint64_t load(const void *field, size_t size)
{
    switch (size) {
    case sizeof(uint8_t):
        return *(const uint8_t *)field;
    case sizeof(uint16_t):
        return *(const uint16_t *)field;
    case sizeof(uint32_t):
        return *(const uint32_t *)field;
    default:
        return *(const uint64_t *)field;
    }
}

static inline uint8_t *pack_fields(uint8_t *at, const char *field, size_t size, size_t stride,
                                   uint32_t rows, bool takes_differences)
{
    for (uint64_t previous = 0; rows; rows--, field += stride) {
        const uint64_t number = load(field, size);
        const uint64_t difference = number - previous;
        at = number_pack(at, takes_differences ? difference << 1 ^ -(difference >> 63) : number);
        previous = number;
    }
    return at;
}

static void put_column(Writer *writer, const BlockColumn *column, const char *field, size_t stride,
                       uint32_t rows)
{
    if (column->encoding == BLOCK_TEXT) {
        for (; rows; rows--, field += stride)
            put_text(writer, *(const char *const *)field);
        return;
    }
    const bool takes_differences = column->encoding == BLOCK_DIFFERENCE;
    uint8_t *at = begin_numbers(writer, rows);
    /* Most columns are of this kind, and get a loop without choices. */
    if (column->size == sizeof(uint32_t) && !takes_differences)
        at = pack_fields(at, field, sizeof(uint32_t), stride, rows, false);
    else
        at = pack_fields(at, field, column->size, stride, rows, takes_differences);
    end_numbers(writer, at);
}

static void put_costs(Writer *writer, const Columns *costs, uint32_t event, uint32_t first,
                      uint32_t rows)
{
    writer->memory += rows * sizeof(uint64_t);
    const CostColumn column = costs->of[event];
    uint8_t *at = begin_numbers(writer, rows);
    for (uint32_t row = first; row < first + rows; row++)
        at = number_pack(at, row < column.length ? column.costs[row] : 0);
    end_numbers(writer, at);
}

static void put_table(Writer *writer, const BlockTable *layout, const Profile *profile)
{
    const Table *table = layout->table;
    put_number(writer, table->count - 1);
    writer->memory += (uint64_t)(table->count - 1) * table->row_size;
    for (uint32_t first = 1; first < table->count; first += BLOCK_GROUP_ROWS) {
        const uint32_t rows = MIN(BLOCK_GROUP_ROWS, table->count - first);
        for (const BlockColumn *column = layout->columns; column->size; column++) {
            const char *field = (const char *)table_row(table, first) + column->offset;
            if (column->encoding < BLOCK_CODE_COSTS)
                put_column(writer, column, field, table->row_size, rows);
            EVENT_FOR_EACH (event, block_list_events(profile, column, BLOCK_VERSION)) {
                if (column->costs)
                    put_costs(writer, column->costs, event, first, rows);
                else
                    put_column(writer, column, field + event * column->size, table->row_size, rows);
            }
        }
    }
}

static void put_events(Writer *writer, const Profile *profile)
{
    const EventSet events = profile_code_events(profile) | profile_heap_events(profile);
    put_number(writer, __builtin_popcountll(events));
    EVENT_FOR_EACH (id, events) {
        const ProfileEvent *event = &profile->events[id];
        put_text(writer, event->name);
        put_text(writer, event->description);
        put_number(writer, event->unit);
        put_text(writer, event->label);
        put_number(writer, event->charge);
        put_number(writer, event->merge);
        put_number(writer, event->unknown_heaps);
    }
}

static void put_profile(Writer *writer, const Profile *profile)
{
    const ProfileFlat *flat = profile->flat;
    put_number(writer, !flat
                           ? 0
                           : BLOCK_FLAT | (flat->arc_costs_unknown ? BLOCK_ARC_COSTS_UNKNOWN : 0) |
                                 (flat->calls_unknown ? BLOCK_CALLS_UNKNOWN : 0));
    put_number(writer, profile->rep_cost);
    put_events(writer, profile);
    const BlockLayout layout = block_lay_out(profile);
    for (const BlockTable *table = layout.tables; table->table; table++)
        put_table(writer, table, profile);
}

static void pad(Writer *writer)
{
    while (block_memory_limit(writer->written + writer->line_size) < writer->memory) {
        memset(writer->line + writer->line_size, 0, LINE_BYTES - writer->line_size);
        writer->line_size = LINE_BYTES;
        end_line(writer);
    }
}

void block_encode(const Profile *profile, FILE *stream)
{
    g_autofree Writer *writer = g_new0(Writer, 1);
    writer->stream = stream;
    writer->compressor = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(writer->compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(writer->compressor, ZSTD_c_checksumFlag, 1);

    put_profile(writer, profile);
    compress_plain(writer, ZSTD_e_end);
    pad(writer);
    if (writer->line_size)
        end_line(writer);
    ZSTD_freeCCtx(writer->compressor);
}
