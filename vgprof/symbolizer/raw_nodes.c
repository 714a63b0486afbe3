#include "symbolizer/raw_nodes.h"

#include <string.h>
#include <unistd.h>

#include "profile/table.h"
#include "record/packed_node.h"

enum { NODE_LIMIT = 1 << 30, LEAST_RELEASE = 1 << 20 };

typedef struct {
    const uint8_t *start;
    const uint8_t *end;
} Chunk;

struct RawNodeBuffer {
    TABLE(RecordNode) nodes;
    const RawNodes *unpacked;
};

static void release_chunk(const RawNodes *nodes, const Chunk *chunk)
{
    if (nodes->is_mapped && nodes->chunks->len > 1)
        raw_release_bytes(chunk->start, chunk->end - chunk->start);
}

/* Each number has one byte without the high bit. */
static size_t count_numbers(const uint8_t *bytes, size_t size)
{
    const uint64_t low_bits = 0x0101010101010101;
    size_t count = 0;
    size_t at = 0;
    for (uint64_t word; size - at >= sizeof word; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        count += (~word >> 7 & low_bits) * low_bits >> 56;
    }
    for (; at < size; at++)
        count += bytes[at] < 0x80;
    return count;
}

bool raw_nodes_add(RawNodes *nodes, const uint8_t *bytes, size_t size, bool is_mapped)
{
    const size_t numbers = count_numbers(bytes, size);
    if (numbers % PACKED_NODE_NUMBERS || (size && bytes[size - 1] >= 0x80) ||
        numbers / PACKED_NODE_NUMBERS > NODE_LIMIT - nodes->count)
        return false;
    if (!nodes->chunks)
        *nodes = (RawNodes){g_array_new(FALSE, FALSE, sizeof(Chunk)), 0, is_mapped};
    const Chunk chunk = {bytes, bytes + size};
    g_array_append_val(nodes->chunks, chunk);
    nodes->count += numbers / PACKED_NODE_NUMBERS;
    release_chunk(nodes, &chunk);
    return true;
}

void raw_nodes_clear(RawNodes *nodes)
{
    g_clear_pointer(&nodes->chunks, g_array_unref);
}

RawNodeBuffer *raw_nodes_new_buffer(uint32_t capacity)
{
    RawNodeBuffer *buffer = g_new0(RawNodeBuffer, 1);
    TABLE_INIT(buffer->nodes, 0);
    table_reserve(&buffer->nodes.any, capacity);
    return buffer;
}

void raw_nodes_free_buffer(RawNodeBuffer *buffer)
{
    table_clear(&buffer->nodes.any);
    g_free(buffer);
}

RawArray raw_nodes_make_array(const RawNodeBuffer *buffer, const RawNodes *nodes)
{
    RawArray array = {0};
    raw_array_add(&array, sizeof(RecordNode), (const char *)(buffer->nodes.at + 1),
                  nodes->count * sizeof(RecordNode), false);
    return array;
}

void raw_nodes_unpack(RawNodeBuffer *buffer, const RawNodes *nodes)
{
    if (buffer->unpacked == nodes)
        return;
    buffer->unpacked = nodes;
    RecordNode *const unpacked = buffer->nodes.at;
    uint32_t number = 1;
    for (guint index = 0; nodes->chunks && index < nodes->chunks->len; index++) {
        const Chunk chunk = g_array_index(nodes->chunks, Chunk, index);
        for (const uint8_t *at = chunk.start; at < chunk.end; number++)
            if (!packed_node_read(&at, chunk.end, number, &unpacked[number])) {
                unpacked[number].kind = UINT32_MAX;
                return;
            }
        release_chunk(nodes, &chunk);
    }
}

void raw_nodes_release(RawNodeBuffer *buffer)
{
    const size_t page = getpagesize();
    const size_t size = buffer->nodes.any.capacity * sizeof(RecordNode);
    buffer->unpacked = NULL;
    if (size >= LEAST_RELEASE)
        raw_release_bytes((const char *)buffer->nodes.at + page, size - 2 * page);
}
