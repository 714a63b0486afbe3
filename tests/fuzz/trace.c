/* A trace's pieces, replayed in each format. They are packed here, since no mutation would pass the
 * checksum. The input is also tried as it is, for the layer around them. */
#include <stdlib.h>
#include <zstd.h>

#include "cli/trace_view.h"
#include "exercise.h"

static void replay(GByteArray *file, TraceFormat format, uint8_t limit)
{
    FILE *input = fmemopen(file->data, file->len, "r");
    FILE *output = fopen("/dev/null", "w");
    g_autoptr(GError) error = NULL;
    g_autoptr(TraceReader) reader = trace_reader_new(input, &error);
    bool is_whole = false;
    if (reader) {
        g_autofree bool *regions = g_new0(bool, reader->names->functions.count);
        regions[limit % reader->names->functions.count] = true;
        const TraceLimits limits = {limit & 1 ? regions : NULL, limit & 2 ? 3 : UINT64_MAX,
                                    limit & 4 ? 100 : 0};
        is_whole = trace_view_write(reader, &limits, format, false, output, &error);
    }
    if (is_whole == (error != NULL))
        abort();
    fclose(input);
    fclose(output);
}

static GByteArray *make_file(const uint8_t *frame, size_t size)
{
    GByteArray *file = g_byte_array_new();
    g_byte_array_append(file, (const uint8_t *)TRACE_MAGIC, sizeof TRACE_MAGIC - 1);
    g_byte_array_append(file, &(uint8_t){TRACE_VERSION}, 1);
    return g_byte_array_append(file, frame, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const size_t room = ZSTD_compressBound(size);
    g_autofree uint8_t *frame = g_malloc(room);
    g_autoptr(GByteArray) packed = make_file(frame, ZSTD_compress(frame, room, data, size, 1));
    replay(packed, size % 3, size / 3);
    g_autoptr(GByteArray) bare = make_file(data, size);
    replay(bare, TRACE_AS_TEXT, 0);
    return 0;
}
