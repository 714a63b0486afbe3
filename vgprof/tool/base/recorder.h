/* Puts the raw record together, chunk by chunk, and passes it on in pieces. */
#ifndef VGPROF_TOOL_RECORDER_H
#define VGPROF_TOOL_RECORDER_H

#include <pub_tool_basics.h>

#include "record/record.h"

/* Takes the record's next bytes. With `is_events` they are one whole chunk of a trace. */
typedef void RecorderSink(const UChar *bytes, SizeT size, Bool is_events);

void recorder_init(RecorderSink *sink);

void recorder_begin_chunk(RecordKind kind, const void *bytes, SizeT size);

/* Adds to the chunk just begun. NULL stands for "". */
void recorder_add_text(const HChar *text);

/* A whole chunk that is only this text. */
void recorder_add_text_chunk(RecordKind kind, const HChar *text);

/* Adds whole entries of an array, beginning a chunk when that takes one. */
void recorder_add_item(RecordKind kind, const void *item, SizeT size);

/* Ends the record. The next chunk begins another. */
void recorder_finish(void);

/* Drops what has not been passed on yet. The next chunk begins another record. */
void recorder_abandon(void);

#endif
