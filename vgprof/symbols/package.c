#include "config.h"

#include "symbols/package.h"

#include <dwarf.h>

/* The layout is in section 7.3.5.3 of DWARF 5. GNU's version 2 differs only in its columns. */
enum { CELL_SIZE = sizeof(uint32_t), GNU_VERSION = 2 };

static uint64_t read_cell(Bytes table, uint64_t index, size_t size)
{
    Bytes cell = bytes_skip(table, index * size);
    return bytes_take_number(&cell, size);
}

static Section section_of_column(uint64_t column, uint64_t version)
{
    switch (column) {
    case DW_SECT_INFO:
        return SECTION_INFO;
    case DW_SECT_ABBREV:
        return SECTION_ABBREV;
    case DW_SECT_STR_OFFSETS:
        return SECTION_STR_OFFSETS;
    case DW_SECT_LOCLISTS:
        return version == GNU_VERSION ? SECTION_LOC : SECTION_LOCLISTS;
    case DW_SECT_RNGLISTS:
        return version == GNU_VERSION ? SECTION_COUNT : SECTION_RNGLISTS;
    default:
        return SECTION_COUNT;
    }
}

/* Rows are numbered from 1; 0 means that there is none. */
static uint64_t find_row(Bytes ids, Bytes rows, uint64_t slot_count, uint64_t id)
{
    const uint64_t step = (id >> 32) | 1;
    for (uint64_t probe = 0; probe < slot_count; probe++) {
        const uint64_t slot = (id + probe * step) & (slot_count - 1);
        const uint64_t row = read_cell(rows, slot, CELL_SIZE);
        if (row == 0 || read_cell(ids, slot, sizeof id) == id)
            return row;
    }
    return 0;
}

bool package_find_unit(Image *package, uint64_t id, ReaderView *view)
{
    Bytes index = image_section(package, SECTION_CU_INDEX);
    const uint64_t version = bytes_take_number(&index, CELL_SIZE);
    const uint64_t column_count = bytes_take_number(&index, CELL_SIZE);
    const uint64_t row_count = bytes_take_number(&index, CELL_SIZE);
    const uint64_t slot_count = bytes_take_number(&index, CELL_SIZE);
    const Bytes ids = bytes_take(&index, slot_count * sizeof id);
    const Bytes rows = bytes_take(&index, slot_count * CELL_SIZE);
    const Bytes columns = bytes_take(&index, column_count * CELL_SIZE);
    const Bytes offsets = bytes_take(&index, row_count * columns.size);
    const Bytes sizes = bytes_take(&index, offsets.size);
    const uint64_t row = sizes.data ? find_row(ids, rows, slot_count, id) : 0;

    for (uint64_t column = 0; row && column < column_count; column++) {
        const Section section = section_of_column(read_cell(columns, column, CELL_SIZE), version);
        if (section == SECTION_COUNT)
            continue;
        const uint64_t cell = (row - 1) * column_count + column;
        Bytes rest =
            bytes_skip(image_section(package, section), read_cell(offsets, cell, CELL_SIZE));
        view->parts[section] = bytes_take(&rest, read_cell(sizes, cell, CELL_SIZE));
    }
    return view->parts[SECTION_INFO].data;
}
