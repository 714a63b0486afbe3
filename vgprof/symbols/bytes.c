#include "config.h"

#include "symbols/bytes.h"

#include <libdwarf.h>
#include <string.h>

Bytes bytes_skip(Bytes bytes, uint64_t offset)
{
    if (!bytes.data || offset > bytes.size)
        return (Bytes){0};
    return (Bytes){bytes.data + offset, bytes.size - offset};
}

Bytes bytes_take(Bytes *bytes, uint64_t size)
{
    const Bytes taken = {bytes->data, size};
    *bytes = bytes_skip(*bytes, size);
    return bytes->data ? taken : (Bytes){0};
}

uint64_t bytes_take_number(Bytes *bytes, size_t size)
{
    const Bytes taken = bytes_take(bytes, size);
    uint64_t number = 0;
    if (taken.data)
        memcpy(&number, taken.data, size);
    return number;
}

uint64_t bytes_take_uleb(Bytes *bytes)
{
    char *const start = (char *)bytes->data;
    Dwarf_Unsigned length = 0;
    Dwarf_Unsigned number = 0;
    const bool read =
        start && dwarf_decode_leb128(start, &length, &number, start + bytes->size) == DW_DLV_OK;
    return bytes_take(bytes, read ? length : UINT64_MAX).data ? number : 0;
}

int64_t bytes_take_sleb(Bytes *bytes)
{
    char *const start = (char *)bytes->data;
    Dwarf_Unsigned length = 0;
    Dwarf_Signed number = 0;
    const bool read = start && dwarf_decode_signed_leb128(start, &length, &number,
                                                          start + bytes->size) == DW_DLV_OK;
    return bytes_take(bytes, read ? length : UINT64_MAX).data ? number : 0;
}

Bytes bytes_take_counted(Bytes *bytes)
{
    const uint64_t length = bytes_take_number(bytes, sizeof(uint32_t));
    return bytes_take(bytes,
                      length == UINT32_MAX ? bytes_take_number(bytes, sizeof(uint64_t)) : length);
}

size_t bytes_offset_size(Bytes bytes)
{
    const bool is_wide = bytes_take_number(&bytes, sizeof(uint32_t)) == UINT32_MAX;
    return is_wide ? sizeof(uint64_t) : sizeof(uint32_t);
}

const char *bytes_as_string(Bytes bytes)
{
    return bytes.data && memchr(bytes.data, '\0', bytes.size) ? (const char *)bytes.data : NULL;
}
