/* The trace file: TRACE_MAGIC, a byte for the version, and one zstd frame of pieces.
 *
 * A piece is its kind, the size of the rest, and the fields that its kind names. Numbers are as in
 * record/trace_event.h, and a text runs to the piece's end. Rows of each table are numbered from 1
 * in the order of their pieces, and come before whatever refers to them. */
#ifndef VGPROF_FORMATS_TRACE_FILE_H
#define VGPROF_FORMATS_TRACE_FILE_H

#include <stdio.h>

#include "profile/profile.h"
#include "record/trace_event.h"

#define TRACE_MAGIC "vgprof trace\n"
enum { TRACE_VERSION = 1, TRACE_PIECE_LIMIT = 1 << 24 };

/* Stored traces have these numbers, so they never change. */
typedef enum {
    TRACE_PIECE_PROCESS = 1,  /* pid, command */
    TRACE_PIECE_THREAD = 2,   /* number, name */
    TRACE_PIECE_FUNCTION = 3, /* 1 for a region or else 0, name */
    /* What an event means by a function: function, 1 for a part split off it or else 0 */
    TRACE_PIECE_SYMBOL = 4,
    TRACE_PIECE_TYPE = 5,   /* name */
    TRACE_PIECE_FILE = 6,   /* path */
    TRACE_PIECE_EVENTS = 7, /* a block. Of the others, only frames and the end may follow one */
    TRACE_PIECE_FRAME = 8,  /* the calling frame or 0, function, file, line */
    TRACE_PIECE_END = 9,
} TracePiece;

/* The name of the trace that goes with a profile. It does not begin with the profile's, or
 * KCachegrind would try to load it. Free with g_free. */
char *trace_file_name(const char *profile_path);

/* ---- Writing ---- */

typedef struct TraceWriter TraceWriter;

/* Errors are the stream's. */
TraceWriter *trace_writer_new(FILE *stream);
void trace_writer_add(TraceWriter *writer, TracePiece kind, const uint64_t *numbers, size_t count,
                      const void *bytes, size_t size);
/* Adds the end, and frees `writer`. */
void trace_writer_finish(TraceWriter *writer);

/* ---- Reading ---- */

typedef struct {
    uint32_t caller;
    uint32_t function;
    ProfileLocation location;
} TraceFrame;

typedef struct {
    /* Has only the process, the threads, the functions, the types and the files. */
    Profile *names;
    TABLE(TraceFrame) frames; /* those read so far */
    struct TraceInput *input;
} TraceReader;

/* Reads up to the first event. Returns NULL, and the cause, if the stream is no sound trace. */
TraceReader *trace_reader_new(FILE *stream, GError **error);
void trace_reader_free(TraceReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceReader, trace_reader_free)

/* False at the end, and with the cause if the trace is damaged. In the events that it gives, time
 * never goes back, the first is TRACE_RUN, exits match entries, and every reference is in range:
 * functions and threads are ids in `names`, and stacks are numbered as they first appear. */
bool trace_reader_next(TraceReader *reader, TraceEvent *event, GError **error);

#endif
