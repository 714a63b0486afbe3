#include "config.h"

#include "formats/trace_file.h"

#include <zstd.h>

/* A trace is written while its program waits. */
enum { LEVEL = 1, MOST_WORKERS = 4, LONGEST_NUMBER = 10, MOST_NUMBERS = 4 };

struct TraceWriter {
    FILE *stream;
    ZSTD_CCtx *zstd;
    uint8_t packed[1 << 17];
};

char *trace_file_name(const char *profile_path)
{
    const char *slash = strrchr(profile_path, '/');
    const char *name = slash ? slash + 1 : profile_path;
    return g_strdup_printf("%.*strace.%s", (int)(name - profile_path), profile_path, name);
}

TraceWriter *trace_writer_new(FILE *stream)
{
    TraceWriter *writer = g_new(TraceWriter, 1);
    writer->stream = stream;
    writer->zstd = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_compressionLevel, LEVEL);
    ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_nbWorkers,
                           MIN((int)g_get_num_processors(), MOST_WORKERS));
    fprintf(stream, "%s%c", TRACE_MAGIC, TRACE_VERSION);
    return writer;
}

static void compress(TraceWriter *writer, const void *bytes, size_t size, ZSTD_EndDirective mode)
{
    ZSTD_inBuffer in = {bytes, size, 0};
    for (size_t left = 1; mode == ZSTD_e_end ? left : in.pos < in.size;) {
        ZSTD_outBuffer out = {writer->packed, sizeof writer->packed, 0};
        left = ZSTD_compressStream2(writer->zstd, &out, &in, mode);
        if (ZSTD_isError(left))
            g_error("cannot compress the trace: %s", ZSTD_getErrorName(left));
        fwrite(out.dst, 1, out.pos, writer->stream);
    }
}

void trace_writer_add(TraceWriter *writer, TracePiece kind, const uint64_t *numbers, size_t count,
                      const void *bytes, size_t size)
{
    uint8_t fields[MOST_NUMBERS * LONGEST_NUMBER];
    uint8_t *end = fields;
    g_assert(count <= MOST_NUMBERS);
    for (size_t i = 0; i < count; i++)
        end = number_pack(end, numbers[i]);
    const size_t fields_size = end - fields;
    size = MIN(size, TRACE_PIECE_LIMIT - fields_size);

    uint8_t head[2 * LONGEST_NUMBER];
    end = number_pack(number_pack(head, kind), fields_size + size);
    compress(writer, head, end - head, ZSTD_e_continue);
    compress(writer, fields, fields_size, ZSTD_e_continue);
    compress(writer, bytes, size, ZSTD_e_continue);
}

void trace_writer_finish(TraceWriter *writer)
{
    trace_writer_add(writer, TRACE_PIECE_END, NULL, 0, NULL, 0);
    compress(writer, NULL, 0, ZSTD_e_end);
    ZSTD_freeCCtx(writer->zstd);
    g_free(writer);
}
