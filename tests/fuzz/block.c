/* The stack block's tables. They are packed here, since no mutation would pass the checksum. */
#include <zstd.h>

#include "exercise.h"
#include "formats/block.h"
#include "formats/block_layout.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const size_t room = ZSTD_compressBound(size);
    g_autofree guchar *packed = g_malloc(room);
    g_autofree char *encoded = g_base64_encode(packed, ZSTD_compress(packed, room, data, size, 1));
    for (int version = 1; version <= BLOCK_VERSION; version++) {
        g_autofree char *text = g_strdup_printf("# callgrind format\n" BLOCK_ANNOUNCEMENT
                                                " %d\n" BLOCK_BEGIN "\n# %s\n" BLOCK_END "\n",
                                                version, encoded);
        exercise_text(text, strlen(text));
    }
    return 0;
}
