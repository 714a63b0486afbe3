#include "config.h"

#include "types/arch/arm64.h"

#include <capstone.h>
#include <glib.h>

enum { X19 = 19, X29 = 29, X30 = 30, SP = 31, V0 = 32, INSTRUCTION_SIZE = 4 };

/* ---- Operands ---- */

static Operand convert_register(unsigned name)
{
    static const struct {
        unsigned first;
        unsigned last;
        int number;
        unsigned size;
    } BANKS[] = {
        {ARM64_REG_X0, ARM64_REG_X28, 0, 8},    {ARM64_REG_X29, ARM64_REG_X29, X29, 8},
        {ARM64_REG_X30, ARM64_REG_X30, X30, 8}, {ARM64_REG_SP, ARM64_REG_SP, SP, 8},
        {ARM64_REG_W0, ARM64_REG_W30, 0, 4},    {ARM64_REG_V0, ARM64_REG_V31, V0, 16},
        {ARM64_REG_Q0, ARM64_REG_Q31, V0, 16},  {ARM64_REG_D0, ARM64_REG_D31, V0, 8},
        {ARM64_REG_S0, ARM64_REG_S31, V0, 4},   {ARM64_REG_H0, ARM64_REG_H31, V0, 2},
        {ARM64_REG_B0, ARM64_REG_B31, V0, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(BANKS); i++)
        if (name >= BANKS[i].first && name <= BANKS[i].last)
            return operand_register(BANKS[i].number + (int)(name - BANKS[i].first), BANKS[i].size);
    Operand zero = operand_number(0);
    zero.size = name == ARM64_REG_WZR ? 4 : WORD_SIZE;
    return name == ARM64_REG_XZR || name == ARM64_REG_WZR ? zero
                                                          : operand_register(REGISTER_NONE, 0);
}

static Operand convert(const cs_arm64 *detail, unsigned position)
{
    if (position >= detail->op_count)
        return (Operand){0};
    const cs_arm64_op *const operand = &detail->operands[position];
    const bool is_shifted = operand->shift.type != ARM64_SFT_INVALID;
    if (is_shifted && operand->shift.type != ARM64_SFT_LSL)
        return (Operand){.kind = OPERAND_UNKNOWN};
    const uint64_t scale = UINT64_C(1) << (is_shifted ? operand->shift.value % 64 : 0);
    if (operand->type == ARM64_OP_IMM)
        return operand_number(operand->imm * scale);
    if (operand->type == ARM64_OP_MEM)
        return (Operand){OPERAND_MEMORY,
                         WORD_SIZE,
                         convert_register(operand->mem.base).base,
                         convert_register(operand->mem.index).base,
                         (int64_t)scale,
                         (int64_t)operand->mem.disp};
    const Operand value = convert_register(operand->type == ARM64_OP_REG ? operand->reg : 0);
    return is_shifted && value.kind == OPERAND_VALUE
               ? (Operand){OPERAND_VALUE, value.size, REGISTER_NONE, value.base, (int64_t)scale, 0}
               : value;
}

static bool is_register(Operand operand)
{
    return operand.kind == OPERAND_VALUE && operand.base != REGISTER_NONE;
}

static void assign_to_register(Instruction *instruction, Assignment assignment)
{
    if (is_register(assignment.target))
        instruction_assign(instruction, assignment);
}

/* ---- Loads and stores ---- */

/* The bytes that each register of a plain load or store transfers; 0 for any other instruction. */
static unsigned transfer_size(unsigned id, Operand first)
{
    switch (id) {
    case ARM64_INS_LDR:
    case ARM64_INS_LDUR:
    case ARM64_INS_LDP:
    case ARM64_INS_LDAR:
    case ARM64_INS_STR:
    case ARM64_INS_STUR:
    case ARM64_INS_STP:
    case ARM64_INS_STLR:
        return first.size;
    case ARM64_INS_STRB:
    case ARM64_INS_STURB:
        return 1;
    case ARM64_INS_STRH:
    case ARM64_INS_STURH:
        return 2;
    default:
        return 0;
    }
}

/* The operands before `position` are the registers that are loaded or stored. */
static void note_transfer(const cs_insn *decoded, unsigned position, Instruction *instruction)
{
    const cs_arm64 *const detail = &decoded->detail->arm64;
    const bool is_store = g_str_has_prefix(decoded->mnemonic, "st");
    const unsigned size = transfer_size(decoded->id, convert(detail, 0));
    Operand place = convert(detail, position);
    place.kind = OPERAND_MEMORY; /* a literal's address comes as a number */
    place.size = size ? size : WORD_SIZE;
    instruction->memory = place;
    instruction->reads_memory = !is_store;
    instruction->writes_memory = is_store;

    for (unsigned i = 0; i < position; i++, place.number += size) {
        const Operand value = convert(detail, i);
        *(is_store ? &instruction->reads : &instruction->writes) |= operand_mask(value);
        if (size && is_store)
            instruction_assign(instruction, (Assignment){place, .term = value});
        else if (size)
            assign_to_register(instruction, (Assignment){value, .term = place});
    }
    if (!size && is_store)
        instruction_assign(instruction, (Assignment){place, .term.kind = OPERAND_UNKNOWN});
    /* An exclusive store reports in its first register. */
    if (is_store && strchr(decoded->mnemonic, 'x'))
        instruction->writes |= operand_mask(convert(detail, 0));

    const Operand after = convert(detail, position + 1);
    const Operand base = operand_register(place.base, WORD_SIZE);
    if (detail->writeback || after.kind)
        assign_to_register(
            instruction,
            (Assignment){base,
                         base,
                         {after.kind ? after : operand_number(instruction->memory.number),
                          operand_number(1)}});
}

/* ---- Computations ---- */

static Operand power_of_two(Operand exponent)
{
    return operand_is_fixed(exponent) ? operand_number(UINT64_C(1) << exponent.number % 64)
                                      : (Operand){.kind = OPERAND_UNKNOWN};
}

/* What the first operand becomes. Its target is absent if nothing is known of that. */
static Assignment compute(const cs_insn *decoded)
{
    const cs_arm64 *const detail = &decoded->detail->arm64;
    const Operand target = convert(detail, 0);
    const Operand left = convert(detail, 1);
    const Operand right = convert(detail, 2);
    if (detail->operands[0].vector_index > 0) /* it sets a higher lane */
        return (Assignment){target, .term = target};
    if (detail->op_count > 1 && detail->operands[1].vector_index > 0)
        return (Assignment){0};
    switch (decoded->id) {
    case ARM64_INS_MOV:
    case ARM64_INS_MOVZ:
    case ARM64_INS_FMOV:
    case ARM64_INS_DUP:
    case ARM64_INS_SXTW:
    case ARM64_INS_ADR:
    case ARM64_INS_ADRP:
        return (Assignment){target, .term = left};
    case ARM64_INS_ORR: /* with zero, it is how some constants are made */
        return operand_is_fixed(left) ? (Assignment){target, .term = right} : (Assignment){0};
    case ARM64_INS_ADD:
        return (Assignment){target, left, {right, operand_number(1)}};
    case ARM64_INS_SUB:
        return (Assignment){target, left, {right, operand_number(-1)}};
    case ARM64_INS_LSL:
    case ARM64_INS_SBFIZ:
    case ARM64_INS_UBFIZ:
        return (Assignment){target, .factors = {left, power_of_two(right)}};
    case ARM64_INS_MUL:
    case ARM64_INS_SMULL:
    case ARM64_INS_UMULL:
    case ARM64_INS_MADD:
    case ARM64_INS_SMADDL:
    case ARM64_INS_UMADDL:
        return (Assignment){target, convert(detail, 3), {left, right}};
    default:
        return (Assignment){0};
    }
}

static bool only_compares(unsigned id)
{
    return id == ARM64_INS_CMP || id == ARM64_INS_CMN || id == ARM64_INS_TST ||
           id == ARM64_INS_CCMP || id == ARM64_INS_CCMN || id == ARM64_INS_FCMP ||
           id == ARM64_INS_FCMPE || id == ARM64_INS_FCCMP || id == ARM64_INS_FCCMPE;
}

static void note_computation(const cs_insn *decoded, Instruction *instruction)
{
    const cs_arm64 *const detail = &decoded->detail->arm64;
    const bool compares = only_compares(decoded->id);
    const bool keeps_part = decoded->id == ARM64_INS_MOVK || decoded->id == ARM64_INS_BFI ||
                            decoded->id == ARM64_INS_BFXIL || detail->operands[0].vector_index >= 0;
    for (unsigned i = compares || keeps_part ? 0 : 1; i < detail->op_count; i++)
        if (detail->operands[i].type == ARM64_OP_REG)
            instruction->reads |= operand_mask(convert_register(detail->operands[i].reg));
    const bool may_be_one =
        decoded->id == ARM64_INS_CSINC && detail->operands[2].reg == ARM64_REG_XZR;
    instruction->is_choice = decoded->id == ARM64_INS_CSEL || may_be_one;

    const Operand second = convert(detail, 1);
    if (decoded->id == ARM64_INS_CMP && operand_is_fixed(second) && second.number == 0)
        instruction->tested = convert(detail, 0);
    else if (compares || detail->update_flags)
        instruction->tested.kind = OPERAND_UNKNOWN;
    if (!compares) {
        instruction->writes = operand_mask(convert(detail, 0));
        assign_to_register(instruction, compute(decoded));
    }
}

/* ---- Decoding ---- */

static Control find_control(const cs_insn *decoded)
{
    const arm64_cc condition = decoded->detail->arm64.cc;
    switch (decoded->id) {
    case ARM64_INS_B:
        return condition == ARM64_CC_EQ        ? CONTROL_BRANCH_IF_ZERO
               : condition == ARM64_CC_NE      ? CONTROL_BRANCH_UNLESS_ZERO
               : condition == ARM64_CC_INVALID ? CONTROL_JUMP
                                               : CONTROL_BRANCH;
    case ARM64_INS_CBZ:
        return CONTROL_BRANCH_IF_ZERO;
    case ARM64_INS_CBNZ:
        return CONTROL_BRANCH_UNLESS_ZERO;
    case ARM64_INS_TBZ:
    case ARM64_INS_TBNZ:
        return CONTROL_BRANCH;
    case ARM64_INS_BR:
        return CONTROL_JUMP;
    case ARM64_INS_BL:
    case ARM64_INS_BLR:
        return CONTROL_CALL;
    case ARM64_INS_RET:
        return CONTROL_RETURN;
    case ARM64_INS_BRK:
        return CONTROL_TRAP;
    default:
        return CONTROL_NEXT;
    }
}

static void describe(const cs_insn *decoded, Instruction *instruction)
{
    const cs_arm64 *const detail = &decoded->detail->arm64;
    instruction->control = find_control(decoded);
    if (instruction->control != CONTROL_NEXT) {
        instruction->destination = convert(detail, detail->op_count - 1U);
        instruction->reads = operand_mask(convert(detail, 0));
        if (decoded->id == ARM64_INS_CBZ || decoded->id == ARM64_INS_CBNZ)
            instruction->tested = convert(detail, 0);
    } else if (g_str_has_prefix(decoded->mnemonic, "ld") ||
               g_str_has_prefix(decoded->mnemonic, "st")) {
        unsigned position = 0;
        while (position + 1 < detail->op_count && detail->operands[position].type == ARM64_OP_REG)
            position++;
        note_transfer(decoded, position, instruction);
    } else if (detail->op_count && detail->operands[0].type == ARM64_OP_REG) {
        note_computation(decoded, instruction);
    }
}

/* Capstone 4 knows nothing after Armv8.0. The architecture's groups of encodings still tell which
 * registers a later instruction may write. */
static void describe_later_instruction(uint32_t word, Instruction *instruction)
{
    const unsigned group = word >> 25 & 15;
    const bool is_reserved = group == 0;
    const bool is_control = (group & 14) == 10;
    const bool is_transfer = (group & 5) == 4;
    const bool is_authenticated_return = (word & 0xFFFFFBFF) == 0xD65F0BFF;
    if (is_reserved || is_control) {
        instruction->control = is_authenticated_return ? CONTROL_RETURN : CONTROL_TRAP;
        return;
    }
    const int target = (int)(word & 31);
    const int compared = is_transfer ? (int)(word >> 16 & 31) : REGISTER_NONE;
    instruction->writes =
        (register_mask(target) | register_mask(V0 + target) | register_mask(compared)) &
        ~register_mask(SP);
}

typedef struct {
    csh handle;
    cs_insn *decoded;
} Decoder;

static void free_decoder(void *data)
{
    Decoder *const decoder = data;
    cs_free(decoder->decoded, 1);
    cs_close(&decoder->handle);
    g_free(decoder);
}

static const Decoder *decoder_of_thread(void)
{
    static GPrivate own = G_PRIVATE_INIT(free_decoder);
    Decoder *decoder = g_private_get(&own);
    if (!decoder) {
        decoder = g_new(Decoder, 1);
        const cs_err error = cs_open(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, &decoder->handle);
        if (error != CS_ERR_OK)
            g_error("cannot start the disassembler: %s", cs_strerror(error));
        cs_option(decoder->handle, CS_OPT_DETAIL, CS_OPT_ON);
        decoder->decoded = cs_malloc(decoder->handle);
        g_private_set(&own, decoder);
    }
    return decoder;
}

static bool decode(Bytes code, uint64_t address, Instruction *instruction)
{
    if (code.size < INSTRUCTION_SIZE)
        return false;
    instruction->end = address + INSTRUCTION_SIZE;
    const Decoder *const decoder = decoder_of_thread();
    Bytes rest = code;
    if (cs_disasm_iter(decoder->handle, &rest.data, &rest.size, &address, decoder->decoded))
        describe(decoder->decoded, instruction);
    else
        describe_later_instruction(bytes_take_number(&code, INSTRUCTION_SIZE), instruction);
    return true;
}

static char *spell(Bytes code, uint64_t address)
{
    const Decoder *const decoder = decoder_of_thread();
    Bytes rest = code;
    if (!cs_disasm_iter(decoder->handle, &rest.data, &rest.size, &address, decoder->decoded))
        return g_strdup_printf(".inst 0x%08x",
                               (unsigned)bytes_take_number(&code, INSTRUCTION_SIZE));
    return g_strchomp(g_strjoin(" ", decoder->decoded->mnemonic, decoder->decoded->op_str, NULL));
}

/* An entry is "adrp x16, page; ldr x17, [x16, offset]", perhaps after a landing pad. No function
 * begins so, since those two registers are the linker's. */
static uint64_t find_stub_slot(Bytes code, uint64_t address)
{
    enum { X16 = 16, LANDING_PAD = 0xD503245F };
    Bytes first = code;
    const unsigned start =
        bytes_take_number(&first, INSTRUCTION_SIZE) == (uint32_t)LANDING_PAD ? INSTRUCTION_SIZE : 0;
    Instruction page = {0};
    Instruction load = {0};
    const bool is_stub = decode(bytes_skip(code, start), address + start, &page) &&
                         page.writes == register_mask(X16) &&
                         operand_is_fixed(page.assignments[0].term) &&
                         decode(bytes_skip(code, start + INSTRUCTION_SIZE), page.end, &load) &&
                         load.reads_memory && load.memory.base == X16;
    return is_stub ? page.assignments[0].term.number + load.memory.number : 0;
}

const Architecture ARM64 = {
    .register_count = V0 + 32,
    .stack_pointer = SP,
    .frame_pointer = X29,
    .arguments = {0, 1, 2, 3, 4, 5},
    /* x19 to x29, and the low halves of v8 to v15. */
    .preserved = UINT64_C(0x7FF) << X19 | UINT64_C(1) << SP | UINT64_C(0xFF) << (V0 + 8),
    .pushed_by_call = 0,
    .decode = decode,
    .spell = spell,
    .find_stub_slot = find_stub_slot,
};
