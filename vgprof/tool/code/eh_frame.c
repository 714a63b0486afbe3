#include "tool/code/eh_frame.h"

#include <pub_tool_mallocfree.h>

/* Pointer encodings, from the Linux Standard Base. */
enum {
    FORMAT_MASK = 0x07,
    FORMAT_LEB128 = 0x01,
    FORMAT_2_BYTES = 0x02,
    FORMAT_4_BYTES = 0x03,
    FORMAT_SIGNED = 0x08,
    BASE_MASK = 0x70,
    BASE_OWN_ADDRESS = 0x10,
};

/* Reading past the end gives zeros, which end every loop here. */
typedef struct {
    const UChar *bytes;
    SizeT size;
    SizeT position;
} Cursor;

static ULong read_number(Cursor *cursor, UInt size)
{
    ULong value = 0;
    for (UInt i = 0; i < size && cursor->position < cursor->size; i++)
        value |= (ULong)cursor->bytes[cursor->position++] << (8 * i);
    return value;
}

static void skip_leb128(Cursor *cursor)
{
    while (read_number(cursor, 1) & 0x80)
        continue;
}

static ULong read_encoded(Cursor *cursor, UInt encoding)
{
    switch (encoding & FORMAT_MASK) {
    case FORMAT_LEB128:
        skip_leb128(cursor);
        return 0;
    case FORMAT_2_BYTES:
        return read_number(cursor, 2);
    case FORMAT_4_BYTES: {
        const ULong value = read_number(cursor, 4);
        return encoding & FORMAT_SIGNED ? (ULong)(Long)(Int)value : value;
    }
    default:
        return read_number(cursor, 8);
    }
}

/* How the entries that refer to the common entry at the cursor encode their addresses. */
static UInt address_encoding(Cursor cursor)
{
    read_number(&cursor, 8); /* length and id */
    read_number(&cursor, 1); /* version */
    Cursor letters = cursor;
    while (read_number(&cursor, 1))
        continue;
    if (read_number(&letters, 1) != 'z')
        return 0;
    /* Code alignment, data alignment, return register, and the size of the letters' data. */
    for (UInt field = 0; field < 4; field++)
        skip_leb128(&cursor);
    for (ULong letter = 0; (letter = read_number(&letters, 1));) {
        if (letter == 'R')
            return read_number(&cursor, 1);
        if (letter == 'L')
            read_number(&cursor, 1);
        if (letter == 'P')
            read_encoded(&cursor, read_number(&cursor, 1));
    }
    return 0;
}

void eh_frame_visit(const ElfFile *file, void (*visit)(Addr start, SizeT size, void *context),
                    void *context)
{
    const Elf64_Shdr *const section = elf_find_section(file, ".eh_frame");
    UChar *const bytes = elf_read_section(file, section);
    if (!bytes)
        return;
    Cursor cursor = {bytes, section->sh_size, 0};
    SizeT common_entry = ~0UL;
    UInt encoding = 0;
    for (ULong length = 0; (length = read_number(&cursor, 4));) {
        const SizeT body = cursor.position;
        const ULong distance_to_common = read_number(&cursor, 4);
        if (length > cursor.size - body || distance_to_common > body)
            break;
        if (distance_to_common) {
            if (common_entry != body - distance_to_common) {
                common_entry = body - distance_to_common;
                encoding = address_encoding((Cursor){bytes, cursor.size, common_entry});
            }
            const Addr base =
                (encoding & BASE_MASK) == BASE_OWN_ADDRESS ? section->sh_addr + cursor.position : 0;
            const Addr start = base + read_encoded(&cursor, encoding);
            visit(start, read_encoded(&cursor, encoding), context);
        }
        cursor.position = body + length;
    }
    VG_(free)(bytes);
}
