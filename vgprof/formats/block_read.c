#include "formats/block_codec.h"

#include <string.h>
#include <zstd.h>

#include "formats/block_layout.h"
#include "profile/check.h"

enum { ENCODED_BYTES = 1 << 16, PLAIN_BYTES = 1 << 17, WINDOW_LOG_LIMIT = 24 };

/* After a fault every read gives zeros, so only the loops need to look at it. */
typedef struct {
    Profile *profile;
    uint64_t version;
    const char *fault;
    uint64_t memory_left;
    GString *text;
    uint32_t
        events[PROFILE_EVENT_LIMIT]; /* the profile's number for each one in the block's list */
    uint32_t event_count;

    Text encoded;
    int base64_state;
    unsigned base64_rest;
    ZSTD_DCtx *decompressor;
    ZSTD_inBuffer input;
    bool is_frame_over;
    const uint8_t *next;
    const uint8_t *end;
    uint8_t compressed[ENCODED_BYTES];
    uint8_t plain[PLAIN_BYTES];
} Reader;

static void fail(Reader *reader, const char *fault)
{
    if (!reader->fault)
        reader->fault = fault;
    reader->next = reader->end;
}

/* The decoder passes over what is not base64: the comment signs and line ends. */
static void decode_more(Reader *reader)
{
    const size_t size = MIN(ENCODED_BYTES, reader->encoded.end - reader->encoded.at);
    const size_t decoded = g_base64_decode_step(reader->encoded.at, size, reader->compressed,
                                                &reader->base64_state, &reader->base64_rest);
    reader->encoded.at += size;
    reader->input = (ZSTD_inBuffer){reader->compressed, decoded, 0};
}

/* Returns false at the end of the data. */
static bool decompress_more(Reader *reader)
{
    ZSTD_outBuffer output = {reader->plain, PLAIN_BYTES, 0};
    while (!output.pos && !reader->is_frame_over && !reader->fault) {
        while (reader->input.pos == reader->input.size && !text_is_empty(reader->encoded))
            decode_more(reader);
        const bool has_input = reader->input.pos < reader->input.size;
        const size_t wanted = ZSTD_decompressStream(reader->decompressor, &output, &reader->input);
        reader->is_frame_over = wanted == 0;
        if (ZSTD_isError(wanted) || (wanted && !has_input && !output.pos))
            fail(reader, "its stack block is corrupt");
    }
    reader->next = reader->plain;
    reader->end = reader->plain + (reader->fault ? 0 : output.pos);
    return reader->next < reader->end;
}

static bool has_bytes(Reader *reader)
{
    if (G_LIKELY(reader->next < reader->end) || decompress_more(reader))
        return true;
    fail(reader, "its stack block is incomplete");
    return false;
}

static inline uint64_t take_number(Reader *reader)
{
    uint64_t number = 0;
    for (int shift = 0; shift < 64 && has_bytes(reader); shift += 7) {
        const uint8_t byte = *reader->next++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    fail(reader, "its stack block has a number of more than 64 bits");
    return 0;
}

/* Takes the number of items that follow, each of which will take `size` bytes of memory. */
static uint32_t take_count(Reader *reader, size_t size)
{
    const uint64_t count = take_number(reader);
    if (count > MIN(reader->memory_left / size, UINT32_MAX / 8)) {
        fail(reader, "its stack block declares sizes that it cannot hold");
        return 0;
    }
    reader->memory_left -= count * size;
    return count;
}

static const char *take_text(Reader *reader)
{
    g_string_truncate(reader->text, 0);
    for (size_t left = take_count(reader, 1); left && has_bytes(reader);) {
        const size_t size = MIN(left, (size_t)(reader->end - reader->next));
        g_string_append_len(reader->text, (const char *)reader->next, size);
        reader->next += size;
        left -= size;
    }
    return profile_intern_text(reader->profile, reader->text->str);
}

static void store(void *field, size_t size, uint64_t number)
{
    switch (size) {
    case sizeof(uint8_t):
        *(uint8_t *)field = number;
        break;
    case sizeof(uint16_t):
        *(uint16_t *)field = number;
        break;
    case sizeof(uint32_t):
        *(uint32_t *)field = number;
        break;
    default:
        *(uint64_t *)field = number;
    }
}

static void take_column(Reader *reader, const BlockColumn *column, char *field, size_t stride,
                        uint32_t rows)
{
    const uint64_t least = column->is_required;
    const uint64_t greatest =
        column->refers_to ? column->refers_to->count - 1 : UINT64_MAX >> (64 - 8 * column->size);
    uint64_t previous = 0;
    for (; rows; rows--, field += stride) {
        if (column->encoding == BLOCK_TEXT) {
            *(const char **)field = take_text(reader);
            continue;
        }
        uint64_t number = take_number(reader);
        if (column->encoding == BLOCK_DIFFERENCE)
            number = previous += number >> 1 ^ -(number & 1);
        if (number < least || number > greatest)
            fail(reader, "its stack block refers to something that it does not hold");
        store(field, column->size, number);
    }
}

static void take_costs(Reader *reader, Columns *columns, uint32_t event, uint32_t first,
                       uint32_t rows)
{
    for (uint32_t row = first; row < first + rows; row++)
        columns_add(columns, event, row, take_number(reader));
}

static void take_group(Reader *reader, const BlockTable *layout, uint32_t first, uint32_t rows)
{
    const Table *table = layout->table;
    for (const BlockColumn *column = layout->columns; column->size; column++) {
        if (column->since > reader->version)
            continue;
        char *field = (char *)table_row(table, first) + column->offset;
        if (column->encoding < BLOCK_CODE_COSTS)
            take_column(reader, column, field, table->row_size, rows);
        const EventSet events = block_list_events(reader->profile, column, reader->version);
        for (uint32_t index = 0; index < reader->event_count; index++) {
            const size_t event = reader->events[index];
            if (!(events & EVENT_BIT(event)))
                continue;
            if (column->costs)
                take_costs(reader, (Columns *)column->costs, event, first, rows);
            else
                take_column(reader, column, field + event * column->size, table->row_size, rows);
        }
    }
}

/* The most memory that a row will take, with its costs. */
static size_t measure_row(const Reader *reader, const BlockTable *layout)
{
    size_t size = layout->table->row_size;
    for (const BlockColumn *column = layout->columns; column->size; column++)
        if (column->costs)
            size += column->size *
                    __builtin_popcountll(block_list_events(reader->profile, column, BLOCK_VERSION));
    return size;
}

static void take_table(Reader *reader, const BlockTable *layout)
{
    Table *table = (Table *)layout->table;
    const uint32_t count = take_count(reader, measure_row(reader, layout)) + 1;
    while (table->count < count && !reader->fault) {
        const uint32_t first = table->count;
        const uint32_t rows = MIN(BLOCK_GROUP_ROWS, count - first);
        table_extend(table, rows);
        take_group(reader, layout, first, rows);
    }
}

/* Takes one of `count` choices. */
static uint32_t take_choice(Reader *reader, uint32_t count)
{
    const uint64_t choice = take_number(reader);
    if (choice >= count)
        fail(reader, "its stack block has a bad list of events");
    return choice % count;
}

/* Version 1 lists the absent events too, and has no others than the table's in a tree. */
static ProfileEvent take_event(Reader *reader)
{
    ProfileEvent event = {.is_present = true};
    event.name = take_text(reader);
    event.description = take_text(reader);
    const uint64_t unit = take_number(reader);
    event.unit = unit < PROFILE_UNITS ? unit : PROFILE_COUNT; /* a later release may have more */
    if (reader->version == 1) {
        event.is_present = take_number(reader);
    } else {
        event.label = take_text(reader);
        event.charge = take_choice(reader, PROFILE_CHARGES);
        event.merge = take_choice(reader, PROFILE_MERGE_RULES);
    }
    event.unknown_heaps = take_number(reader) & PROFILE_ALL_HEAPS;
    if (reader->version < 3 && event.unknown_heaps == PROFILE_BLOCK_HEAPS)
        event.unknown_heaps = PROFILE_ALL_HEAPS;
    return event;
}

static void take_events(Reader *reader)
{
    Profile *profile = reader->profile;
    EventSet listed = 0;
    for (uint64_t left = take_number(reader); left && !reader->fault; left--) {
        const ProfileEvent event = take_event(reader);
        const int id = event_is_name(event.name) ? profile_add_event(profile, &event) : -1;
        if (id < 0 || listed & EVENT_BIT(id) ||
            (id >= PROFILE_STANDARD_EVENTS && !event.is_present) ||
            (reader->version > 1 && event.charge != profile->events[id].charge)) {
            fail(reader, "its stack block has a bad list of events");
            return;
        }
        listed |= EVENT_BIT(id);
        reader->events[reader->event_count++] = id;
        profile->events[id].is_present = event.is_present;
        profile->events[id].unknown_heaps = event.unknown_heaps;
    }
}

static void take_profile(Reader *reader)
{
    Profile *profile = reader->profile;
    const uint64_t flags = take_number(reader);
    if (reader->version > 1)
        profile->rep_cost = take_choice(reader, PROFILE_REP_COSTS);
    take_events(reader);
    if (flags & BLOCK_FLAT) {
        profile_make_flat(profile);
        profile->flat->arc_costs_unknown = flags & BLOCK_ARC_COSTS_UNKNOWN;
        profile->flat->calls_unknown = flags & BLOCK_CALLS_UNKNOWN;
    }

    const BlockLayout layout = block_lay_out(profile);
    for (const BlockTable *table = layout.tables; table->table; table++)
        if (table->since <= reader->version)
            take_table(reader, table);
    /* The checksum is tested at the end of the data. */
    if (reader->next < reader->end || decompress_more(reader))
        fail(reader, "its stack block is corrupt");
    if (!reader->fault)
        reader->fault = profile_find_fault(profile);
}

Profile *block_decode(Text encoded, uint64_t version, GError **error)
{
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(GString) text = g_string_new("");
    g_autofree Reader *reader = g_new0(Reader, 1);
    reader->profile = profile;
    reader->version = version;
    reader->text = text;
    reader->encoded = encoded;
    reader->memory_left = block_memory_limit((encoded.end - encoded.at) / 4 * 3);
    reader->decompressor = ZSTD_createDCtx();
    ZSTD_DCtx_setParameter(reader->decompressor, ZSTD_d_windowLogMax, WINDOW_LOG_LIMIT);
    take_profile(reader);
    ZSTD_freeDCtx(reader->decompressor);
    if (reader->fault) {
        profile_refuse(error, "it is damaged: %s", reader->fault);
        return NULL;
    }
    return g_steal_pointer(&profile);
}
