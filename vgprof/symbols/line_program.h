/* The rows of one line table: section 6.2 of DWARF 5.
 *
 * They are decoded here because libdwarf starts each sequence of a version 5 table in file 0, where
 * the standard and the compilers start it in file 1. Its rows cannot be put right afterwards, since
 * clang also names file 0 on purpose. */
#ifndef VGPROF_SYMBOLS_LINE_PROGRAM_H
#define VGPROF_SYMBOLS_LINE_PROGRAM_H

#include "symbols/bytes.h"

typedef struct {
    uint64_t address;
    uint32_t file;
    uint32_t line;
} LineRow;

typedef struct {
    Bytes rest; /* no data once it is found to be damaged */
    uint16_t version;

    /* Private. */
    int8_t line_base;
    uint8_t line_range;
    Bytes operand_counts;  /* of the standard opcodes, from 1 */
    uint64_t address_step; /* the size of the shortest instruction */
    LineRow row;
} LineProgram;

/* The table at the front of `bytes`. */
LineProgram line_program_start(Bytes bytes);

/* False after the last row. A row that `is_end` only marks where a sequence ends. */
bool line_program_next(LineProgram *program, LineRow *row, bool *is_end);

#endif
