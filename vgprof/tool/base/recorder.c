#include "tool/base/recorder.h"

#include <pub_tool_libcbase.h>

#include "tool/base/copy.h"
#include "tool/base/vector.h"

enum { FLUSH_SIZE = 1 << 17 };

static RecorderSink *sink;
static Bool has_begun;
static Vector buffer; /* UChar */
static UInt chunk_start;
static RecordKind chunk_kind; /* 0 if no chunk is open */

void recorder_init(RecorderSink *new_sink)
{
    sink = new_sink;
}

static void append(const void *bytes, SizeT size)
{
    if (size)
        copy_bytes(VECTOR_REACH(&buffer, UChar, buffer.count + size - 1) + 1 - size, bytes, size);
}

static void begin_record(void)
{
    RecordHeader header = {.version = RECORD_VERSION};
    VG_(memcpy)(header.magic, RECORD_MAGIC, sizeof header.magic);
    append(&header, sizeof header);
    has_begun = True;
}

static void flush(Bool is_events)
{
    if (buffer.count)
        sink(buffer.items, buffer.count, is_events);
    buffer.count = 0;
}

static void end_chunk(void)
{
    static const UChar padding[RECORD_ALIGNMENT];
    if (!chunk_kind)
        return;
    *(RecordChunk *)VECTOR_AT(&buffer, UChar, chunk_start) =
        (RecordChunk){chunk_kind, buffer.count - chunk_start - sizeof(RecordChunk)};
    append(padding, -buffer.count % RECORD_ALIGNMENT);
    if (buffer.count >= FLUSH_SIZE || chunk_kind == RECORD_TRACE)
        flush(chunk_kind == RECORD_TRACE);
    chunk_kind = 0;
}

void recorder_begin_chunk(RecordKind kind, const void *bytes, SizeT size)
{
    if (!has_begun)
        begin_record();
    end_chunk();
    if (kind == RECORD_TRACE)
        flush(False);
    chunk_kind = kind;
    chunk_start = buffer.count;
    append(&(RecordChunk){0}, sizeof(RecordChunk));
    append(bytes, size);
}

void recorder_add_text(const HChar *text)
{
    append(text ? text : "", text ? VG_(strlen)(text) + 1 : 1);
}

void recorder_add_text_chunk(RecordKind kind, const HChar *text)
{
    recorder_begin_chunk(kind, NULL, 0);
    recorder_add_text(text);
}

void recorder_add_item(RecordKind kind, const void *item, SizeT size)
{
    if (kind != chunk_kind || buffer.count >= FLUSH_SIZE)
        recorder_begin_chunk(kind, NULL, 0);
    append(item, size);
}

void recorder_finish(void)
{
    recorder_begin_chunk(RECORD_END, NULL, 0);
    end_chunk();
    flush(False);
    has_begun = False;
}

void recorder_abandon(void)
{
    has_begun = False;
    buffer.count = chunk_kind = 0;
}
