#include "config.h"

#include "symbols/line_program.h"

#include <dwarf.h>

static const LineRow FIRST_ROW = {.file = 1, .line = 1};

LineProgram line_program_start(Bytes bytes)
{
    const size_t offset_size = bytes_offset_size(bytes);
    LineProgram program = {.rest = bytes_take_counted(&bytes), .row = FIRST_ROW};
    program.version = bytes_take_number(&program.rest, sizeof(uint16_t));
    if (program.version >= 5)
        bytes_take(&program.rest, 2); /* the sizes of addresses and segment selectors */
    Bytes header = bytes_take(&program.rest, bytes_take_number(&program.rest, offset_size));
    program.address_step = bytes_take_number(&header, 1);
    /* What is skipped concerns other processors, or only debuggers. */
    bytes_take(&header, program.version >= 4 ? 2 : 1);
    program.line_base = (int8_t)bytes_take_number(&header, 1);
    program.line_range = bytes_take_number(&header, 1);
    program.operand_counts = bytes_take(&header, bytes_take_number(&header, 1) - 1);
    if (!header.data || program.line_range == 0)
        program.rest = (Bytes){0};
    return program;
}

/* Returns whether the sequence ends. */
static bool run_extended(LineProgram *program)
{
    Bytes operation = bytes_take(&program->rest, bytes_take_uleb(&program->rest));
    const uint64_t opcode = bytes_take_number(&operation, 1);
    if (opcode == DW_LNE_set_address)
        program->row.address = bytes_take_number(&operation, sizeof(uint64_t));
    return opcode == DW_LNE_end_sequence;
}

static void run_standard(LineProgram *program, unsigned opcode)
{
    LineRow *const row = &program->row;
    switch (opcode) {
    case DW_LNS_advance_pc:
        row->address += bytes_take_uleb(&program->rest) * program->address_step;
        break;
    case DW_LNS_advance_line:
        row->line += (uint32_t)bytes_take_sleb(&program->rest);
        break;
    case DW_LNS_set_file:
        row->file = bytes_take_uleb(&program->rest);
        break;
    case DW_LNS_const_add_pc:
        row->address += (UINT8_MAX - program->operand_counts.size - 1) / program->line_range *
                        program->address_step;
        break;
    case DW_LNS_fixed_advance_pc:
        row->address += bytes_take_number(&program->rest, sizeof(uint16_t));
        break;
    default:
        for (unsigned i = 0; i < program->operand_counts.data[opcode - 1]; i++)
            bytes_take_uleb(&program->rest);
    }
}

bool line_program_next(LineProgram *program, LineRow *row, bool *is_end)
{
    *is_end = false;
    while (program->rest.size) {
        const unsigned opcode = bytes_take_number(&program->rest, 1);
        if (opcode > program->operand_counts.size) {
            const int step = (int)(opcode - program->operand_counts.size - 1);
            program->row.address += step / program->line_range * program->address_step;
            program->row.line += program->line_base + step % program->line_range;
        } else if (opcode == 0) {
            *is_end = run_extended(program);
            if (!*is_end)
                continue;
        } else if (opcode != DW_LNS_copy) {
            run_standard(program, opcode);
            continue;
        }
        *row = program->row;
        if (*is_end)
            program->row = FIRST_ROW;
        return true;
    }
    return false;
}
