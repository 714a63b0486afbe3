#include "config.h"

#include "types/arch/amd64.h"

#include <Zydis/Zydis.h>
#include <glib.h>

enum { RAX, RDX, RCX, RBX, RSI, RDI, RBP, RSP, R8, R9, R10, R11, R12, R13, R14, R15, XMM0 = 17 };

typedef struct {
    ZydisDecodedInstruction head;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    uint64_t end;
} Decoded;

/* ---- Operands ---- */

static int number_of(ZydisRegister name)
{
    static const int NUMBERS[] = {RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI,
                                  R8,  R9,  R10, R11, R12, R13, R14, R15};
    const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    if (whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15)
        return NUMBERS[whole - ZYDIS_REGISTER_RAX];
    if (whole >= ZYDIS_REGISTER_ZMM0 && whole <= ZYDIS_REGISTER_ZMM15)
        return XMM0 + (int)(whole - ZYDIS_REGISTER_ZMM0);
    return REGISTER_NONE;
}

static Operand convert(const Decoded *decoded, int position)
{
    const ZydisDecodedOperand *const operand = &decoded->operands[position];
    const ZydisDecodedOperandMem *const memory = &operand->mem;
    const unsigned size = operand->size / 8;
    switch (operand->type) {
    case ZYDIS_OPERAND_TYPE_REGISTER:
        return operand_register(number_of(operand->reg.value), size);
    case ZYDIS_OPERAND_TYPE_IMMEDIATE:
        return operand_number(operand->imm.value.u + (operand->imm.is_relative ? decoded->end : 0));
    case ZYDIS_OPERAND_TYPE_MEMORY:
        if (memory->segment == ZYDIS_REGISTER_FS || memory->segment == ZYDIS_REGISTER_GS)
            return (Operand){.kind = OPERAND_UNKNOWN};
        return (Operand){
            memory->type == ZYDIS_MEMOP_TYPE_AGEN ? OPERAND_VALUE : OPERAND_MEMORY,
            memory->type == ZYDIS_MEMOP_TYPE_AGEN ? WORD_SIZE : size,
            number_of(memory->base),
            number_of(memory->index),
            memory->scale,
            memory->disp.value + (memory->base == ZYDIS_REGISTER_RIP ? decoded->end : 0),
        };
    default:
        return (Operand){.kind = OPERAND_UNKNOWN};
    }
}

static Operand beside(int base, int64_t distance, OperandKind kind)
{
    return (Operand){kind, WORD_SIZE, base, REGISTER_NONE, 0, distance};
}

static bool has_twice_one_register(const Decoded *decoded)
{
    const ZydisDecodedOperand *const operands = decoded->operands;
    return operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
           operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
           operands[0].reg.value == operands[1].reg.value;
}

/* ---- What an instruction does ---- */

static void note_accesses(const Decoded *decoded, Instruction *instruction)
{
    for (int i = 0; i < decoded->head.operand_count; i++) {
        const ZydisOperandActions actions = decoded->operands[i].actions;
        const bool is_written = actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
        const bool is_read =
            actions & (ZYDIS_OPERAND_ACTION_MASK_READ | ZYDIS_OPERAND_ACTION_CONDWRITE);
        const Operand operand = convert(decoded, i);
        if (decoded->operands[i].type != ZYDIS_OPERAND_TYPE_MEMORY ||
            operand.kind == OPERAND_VALUE) {
            instruction->reads |= is_read || !is_written ? operand_mask(operand) : 0;
            instruction->writes |= is_written ? operand_mask(operand) : 0;
        } else if (i < decoded->head.operand_count_visible) {
            instruction->memory = operand;
            instruction->reads_memory = is_read;
            instruction->writes_memory = is_written;
        }
    }
    instruction->is_choice = decoded->head.meta.category == ZYDIS_CATEGORY_CMOV;
}

static void note_stack_change(ZydisMnemonic mnemonic, Operand operand, Instruction *instruction)
{
    const int base = mnemonic == ZYDIS_MNEMONIC_LEAVE ? RBP : RSP;
    const int64_t step = mnemonic == ZYDIS_MNEMONIC_PUSH ? -WORD_SIZE : WORD_SIZE;
    const Operand top = beside(base, step < 0 ? step : 0, OPERAND_MEMORY);
    instruction_assign(instruction, step < 0 ? (Assignment){top, .term = operand}
                                             : (Assignment){operand, .term = top});
    instruction_assign(instruction, (Assignment){operand_register(RSP, WORD_SIZE),
                                                 .term = beside(base, step, OPERAND_VALUE)});
}

/* What the first operand becomes. Its target is absent if nothing is known of that. */
static Assignment compute(const Decoded *decoded, Operand first, Operand second)
{
    switch (decoded->head.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVSXD:
    case ZYDIS_MNEMONIC_MOVQ:
    case ZYDIS_MNEMONIC_MOVAPS:
    case ZYDIS_MNEMONIC_MOVUPS:
    case ZYDIS_MNEMONIC_MOVDQA:
    case ZYDIS_MNEMONIC_MOVDQU:
    case ZYDIS_MNEMONIC_VMOVQ:
    case ZYDIS_MNEMONIC_VMOVAPS:
    case ZYDIS_MNEMONIC_VMOVUPS:
    case ZYDIS_MNEMONIC_VMOVDQA:
    case ZYDIS_MNEMONIC_VMOVDQU:
    case ZYDIS_MNEMONIC_LEA:
        return (Assignment){first, .term = second};
    case ZYDIS_MNEMONIC_CDQE:
        return (Assignment){operand_register(RAX, WORD_SIZE), .term = operand_register(RAX, 4)};
    case ZYDIS_MNEMONIC_ADD:
        return (Assignment){first, first, {second, operand_number(1)}};
    case ZYDIS_MNEMONIC_SUB:
        return (Assignment){first, first, {second, operand_number(-1)}};
    case ZYDIS_MNEMONIC_INC:
        return (Assignment){first, first, {operand_number(1), operand_number(1)}};
    case ZYDIS_MNEMONIC_SHL:
        if (!operand_is_fixed(second))
            return (Assignment){0};
        return (Assignment){first,
                            .factors = {first, operand_number(UINT64_C(1) << second.number % 64)}};
    case ZYDIS_MNEMONIC_MUL:
    case ZYDIS_MNEMONIC_IMUL:
        if (decoded->head.operand_count_visible == 1)
            return (Assignment){operand_register(RAX, first.size),
                                .factors = {operand_register(RAX, first.size), first}};
        return (Assignment){first, .factors = {second, decoded->head.operand_count_visible == 3
                                                           ? convert(decoded, 2)
                                                           : first}};
    case ZYDIS_MNEMONIC_PUNPCKLQDQ: /* these set the high half */
    case ZYDIS_MNEMONIC_MOVHPS:
        return first.kind == OPERAND_VALUE ? (Assignment){first, .term = first} : (Assignment){0};
    case ZYDIS_MNEMONIC_VPINSRQ:
        return convert(decoded, 3).number == 1 ? (Assignment){first, .term = second}
                                               : (Assignment){0};
    default:
        return (Assignment){0};
    }
}

static void note_assignments(const Decoded *decoded, Instruction *instruction)
{
    const ZydisMnemonic mnemonic = decoded->head.mnemonic;
    const Operand first = convert(decoded, 0);
    if (mnemonic == ZYDIS_MNEMONIC_PUSH || mnemonic == ZYDIS_MNEMONIC_POP) {
        note_stack_change(mnemonic, first, instruction);
    } else if (mnemonic == ZYDIS_MNEMONIC_LEAVE) {
        note_stack_change(mnemonic, operand_register(RBP, WORD_SIZE), instruction);
    } else if ((mnemonic == ZYDIS_MNEMONIC_XOR || mnemonic == ZYDIS_MNEMONIC_PXOR) &&
               has_twice_one_register(decoded)) {
        instruction->reads = 0;
    } else {
        instruction_assign(instruction, compute(decoded, first, convert(decoded, 1)));
    }
    if (instruction->writes_memory && !instruction->assignment_count)
        instruction_assign(instruction,
                           (Assignment){instruction->memory, .term.kind = OPERAND_UNKNOWN});
}

static Operand find_tested(const Decoded *decoded)
{
    if (!decoded->head.cpu_flags->modified)
        return (Operand){0};
    const Operand second = convert(decoded, 1);
    const bool is_with_zero = decoded->head.mnemonic == ZYDIS_MNEMONIC_TEST
                                  ? has_twice_one_register(decoded)
                                  : decoded->head.mnemonic == ZYDIS_MNEMONIC_CMP &&
                                        second.kind == OPERAND_VALUE && operand_is_fixed(second) &&
                                        second.number == 0;
    return is_with_zero ? convert(decoded, 0) : (Operand){.kind = OPERAND_UNKNOWN};
}

static Control find_control(const ZydisDecodedInstruction *head)
{
    switch (head->meta.category) {
    case ZYDIS_CATEGORY_COND_BR:
        return head->mnemonic == ZYDIS_MNEMONIC_JZ    ? CONTROL_BRANCH_IF_ZERO
               : head->mnemonic == ZYDIS_MNEMONIC_JNZ ? CONTROL_BRANCH_UNLESS_ZERO
                                                      : CONTROL_BRANCH;
    case ZYDIS_CATEGORY_UNCOND_BR:
        return CONTROL_JUMP;
    case ZYDIS_CATEGORY_CALL:
        return CONTROL_CALL;
    case ZYDIS_CATEGORY_RET:
        return CONTROL_RETURN;
    default:
        return head->mnemonic == ZYDIS_MNEMONIC_UD2 || head->mnemonic == ZYDIS_MNEMONIC_INT3
                   ? CONTROL_TRAP
                   : CONTROL_NEXT;
    }
}

/* ---- Decoding ---- */

static bool run_decoder(Bytes code, uint64_t address, Decoded *decoded)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (!code.size || !ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, code.data, code.size,
                                                           &decoded->head, decoded->operands)))
        return false;
    decoded->end = address + decoded->head.length;
    return true;
}

static bool decode(Bytes code, uint64_t address, Instruction *instruction)
{
    Decoded decoded;
    if (!run_decoder(code, address, &decoded))
        return false;
    instruction->end = decoded.end;
    instruction->control = find_control(&decoded.head);
    if (decoded.head.mnemonic == ZYDIS_MNEMONIC_NOP)
        return true;
    note_accesses(&decoded, instruction);
    if (instruction->control == CONTROL_NEXT) {
        instruction->tested = find_tested(&decoded);
        note_assignments(&decoded, instruction);
    } else {
        instruction->destination = convert(&decoded, 0);
    }
    return true;
}

enum { TEXT_LIMIT = 256 };

static const ZydisFormatterProperty PADDINGS[] = {ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
                                                  ZYDIS_FORMATTER_PROP_DISP_PADDING,
                                                  ZYDIS_FORMATTER_PROP_IMM_PADDING};

static char *spell(Bytes code, uint64_t address)
{
    Decoded decoded;
    ZydisFormatter formatter;
    char text[TEXT_LIMIT] = "";
    if (!run_decoder(code, address, &decoded))
        return g_strdup(text);
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
    for (size_t i = 0; i < G_N_ELEMENTS(PADDINGS); i++)
        ZydisFormatterSetProperty(&formatter, PADDINGS[i], ZYDIS_PADDING_DISABLED);
    ZydisFormatterFormatInstruction(&formatter, &decoded.head, decoded.operands,
                                    decoded.head.operand_count_visible, text, sizeof text, address,
                                    NULL);
    return g_strdup(text);
}

static uint64_t find_stub_slot(Bytes code, uint64_t address)
{
    Decoded stub;
    bool is_decoded = run_decoder(code, address, &stub);
    if (is_decoded && stub.head.mnemonic == ZYDIS_MNEMONIC_ENDBR64)
        is_decoded = run_decoder(bytes_skip(code, stub.head.length), stub.end, &stub);
    if (!is_decoded || stub.head.mnemonic != ZYDIS_MNEMONIC_JMP)
        return 0;
    const Operand slot = convert(&stub, 0);
    return slot.kind == OPERAND_MEMORY && operand_is_fixed(slot) ? slot.number : 0;
}

const Architecture AMD64 = {
    .register_count = XMM0 + 16,
    .stack_pointer = RSP,
    .frame_pointer = RBP,
    .arguments = {RDI, RSI, RDX, RCX, R8, R9},
    .preserved = 1 << RBX | 1 << RBP | 1 << RSP | 1 << R12 | 1 << R13 | 1 << R14 | 1 << R15,
    .pushed_by_call = WORD_SIZE,
    .decode = decode,
    .spell = spell,
    .find_stub_slot = find_stub_slot,
};
