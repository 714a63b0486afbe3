/* The packed nodes of a raw record's segments. One segment at a time is unpacked, into a buffer
 * that all share. */
#ifndef VGPROF_SYMBOLIZER_RAW_NODES_H
#define VGPROF_SYMBOLIZER_RAW_NODES_H

#include "record/record.h"
#include "symbolizer/raw_array.h"

/* All zeros is a segment without nodes. */
typedef struct {
    GArray *chunks;
    uint32_t count;
    bool is_mapped;
} RawNodes;

/* Says no if the chunk ends within a node, or there are too many. */
bool raw_nodes_add(RawNodes *nodes, const uint8_t *bytes, size_t size, bool is_mapped);
void raw_nodes_clear(RawNodes *nodes);

typedef struct RawNodeBuffer RawNodeBuffer;

RawNodeBuffer *raw_nodes_new_buffer(uint32_t capacity);
void raw_nodes_free_buffer(RawNodeBuffer *buffer);

/* The array of RecordNode that raw_nodes_unpack fills for these. The caller clears it. */
RawArray raw_nodes_make_array(const RawNodeBuffer *buffer, const RawNodes *nodes);

/* Does nothing if they are in the buffer already. A node that is damaged gets an invalid kind. */
void raw_nodes_unpack(RawNodeBuffer *buffer, const RawNodes *nodes);

/* Gives the buffer's memory back to the system. */
void raw_nodes_release(RawNodeBuffer *buffer);

#endif
