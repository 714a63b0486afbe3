/* The pieces of a trace file. They are packed here, since no mutation would pass the checksum. */
#include <zstd.h>

#include "exercise.h"
#include "formats/trace_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const size_t room = ZSTD_compressBound(size);
    g_autofree char *file = g_malloc(sizeof TRACE_MAGIC + room);
    char *version = g_stpcpy(file, TRACE_MAGIC);
    *version = TRACE_VERSION;
    exercise_trace(file, sizeof TRACE_MAGIC + ZSTD_compress(version + 1, room, data, size, 1));
    return 0;
}
