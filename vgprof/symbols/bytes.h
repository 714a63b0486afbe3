/* A run of bytes that is read from the front, and never past its end. */
#ifndef VGPROF_SYMBOLS_BYTES_H
#define VGPROF_SYMBOLS_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `data` is NULL once a read has failed. Further reads then give 0, so one check at the end does.
 */
typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

/* What follows the first `offset` bytes. */
Bytes bytes_skip(Bytes bytes, uint64_t offset);

Bytes bytes_take(Bytes *bytes, uint64_t size);

/* A little-endian number of `size` bytes, at most 8. */
uint64_t bytes_take_number(Bytes *bytes, size_t size);

uint64_t bytes_take_uleb(Bytes *bytes);
int64_t bytes_take_sleb(Bytes *bytes);

/* What a DWARF length field, of 32 or 64 bits, says belongs to it. */
Bytes bytes_take_counted(Bytes *bytes);

/* The size of the offsets in what starts with such a field. */
size_t bytes_offset_size(Bytes bytes);

/* The text at the front, or NULL if it has no end. */
const char *bytes_as_string(Bytes bytes);

#endif
