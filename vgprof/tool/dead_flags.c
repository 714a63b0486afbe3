#include "tool/dead_flags.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_options.h>

#include "tool/amd64.h"
#include "tool/host_code.h"
#include "tool/object.h"

enum {
    FLAGS_START = __builtin_offsetof(Registers, guest_CC_OP),
    FLAGS_END = __builtin_offsetof(Registers, guest_CC_NDEP) + sizeof(ULong),
    LOOKAHEAD = 24, /* instructions */
    LONGEST_INSTRUCTION = 16,
};

/* ---- What an instruction does with the flags: enough of amd64 for most of what compilers emit
 * ---- */

typedef enum { UNKNOWN, IGNORES, OVERWRITES, JUMPS } Effect;

typedef struct {
    Effect effect;
    Bool has_operand; /* a ModRM byte, and what that brings */
    UChar immediate_size;
} Form;

static Bool is_between(UChar byte, UChar low, UChar high)
{
    return byte >= low && byte <= high;
}

/* adc and sbb are the two arithmetic operations that read the carry. */
static Form arithmetic(UInt operation)
{
    return (Form){operation == 2 || operation == 3 ? UNKNOWN : OVERWRITES, False, 0};
}

/* `code` is at the opcode. The length of an instruction that overwrites the flags is not needed. */
static Form plain_form(const UChar *code, Bool is_wide, Bool is_narrow)
{
    const UChar opcode = code[0];
    const UInt extension = code[1] >> 3 & 7;
    const UChar word_size = is_narrow && !is_wide ? 2 : 4;
    if (opcode < 0x40 && opcode % 8 < 6)
        return arithmetic(opcode / 8);
    if (is_between(opcode, 0x50, 0x5F))
        return (Form){IGNORES, False, 0}; /* push, pop */
    if (is_between(opcode, 0xB8, 0xBF))
        return (Form){IGNORES, False, is_wide ? 8 : word_size}; /* mov */
    switch (opcode) {
    case 0x80:
    case 0x81:
    case 0x83:
        return arithmetic(extension);
    case 0x69:
    case 0x6B:
    case 0x84:
    case 0x85:
    case 0xA8:
    case 0xA9: /* imul, test */
        return (Form){OVERWRITES, False, 0};
    case 0xF6:
    case 0xF7: /* test, neg, mul */
        return (Form){extension == 0 || is_between(extension, 3, 5) ? OVERWRITES : UNKNOWN, False,
                      0};
    case 0xC1: /* a shift of a register by a constant, which does nothing if that is 0 */
        return (Form){code[1] >= 0xE0 && code[2] % 32 ? OVERWRITES : UNKNOWN, False, 0};
    case 0x63:
    case 0x88:
    case 0x89:
    case 0x8A:
    case 0x8B:
    case 0x8D: /* mov, lea */
        return (Form){IGNORES, True, 0};
    case 0xC6:
    case 0xC7: /* mov */
        return (Form){extension == 0 ? IGNORES : UNKNOWN, True, opcode == 0xC6 ? 1 : word_size};
    case 0x90:
    case 0x98:
    case 0x99:
    case 0xC9: /* nop, sign extensions, leave */
        return (Form){IGNORES, False, 0};
    case 0xE8:
    case 0xE9:
    case 0xEB: /* call, jmp */
        return (Form){is_narrow ? UNKNOWN : JUMPS, False, opcode == 0xEB ? 1 : 4};
    default:
        return (Form){UNKNOWN, False, 0};
    }
}

/* For the opcodes after 0x0F. */
static Form escaped_form(UChar opcode)
{
    if (opcode == 0x2E || opcode == 0x2F || opcode == 0xAF)
        return (Form){OVERWRITES, False, 0}; /* comis, imul */
    const Bool is_vector = is_between(opcode, 0x10, 0x17) || is_between(opcode, 0x28, 0x2D) ||
                           is_between(opcode, 0x51, 0x6F) || opcode == 0x7E || opcode == 0x7F ||
                           opcode == 0xD6 || opcode == 0xEF;
    const Bool is_move = opcode == 0xB6 || opcode == 0xB7 || opcode == 0xBE || opcode == 0xBF;
    const Bool is_hint = opcode == 0x1E || opcode == 0x1F;
    return (Form){is_vector || is_move || is_hint ? IGNORES : UNKNOWN, True, 0};
}

static UInt operand_size(const UChar *operand)
{
    const UInt mode = operand[0] >> 6;
    const Bool has_index = mode != 3 && operand[0] % 8 == 4;
    const Bool has_no_base = mode == 0 && operand[has_index] % 8 == 5;
    return 1 + has_index + (mode == 1 ? 1 : mode == 2 || has_no_base ? 4 : 0);
}

/* Unless the effect is UNKNOWN or OVERWRITES, moves `address` on to what runs next. */
static Effect step(Addr *address)
{
    const UChar *code = (const UChar *)*address;
    const Bool is_narrow = *code == 0x66;
    code += is_narrow || *code == 0xF2 || *code == 0xF3 || *code == 0x64;
    const Bool has_rex = is_between(*code, 0x40, 0x4F);
    const Bool is_wide = has_rex && (*code & 8);
    code += has_rex;
    const Form form = *code == 0x0F ? escaped_form(*++code) : plain_form(code, is_wide, is_narrow);
    code++;
    code += form.has_operand ? operand_size(code) : 0;
    *address = (Addr)code + form.immediate_size;
    if (form.effect == JUMPS)
        *address += form.immediate_size == 1 ? (Char)*code : *(const Int *)code;
    return form.effect;
}

/* ---- The block ---- */

/* It looks only within the block's own file, whose code comes and goes as one. The program may
 * still have made some of its pages unreadable. */
static Bool is_dead_at(const Mapping *mapping, const IRConst *target)
{
    Addr address = target->Ico.U64;
    const NSegment *const pages = VG_(am_find_nsegment)(address);
    if (!pages || !pages->hasR)
        return False;
    const Addr start = VG_MAX(mapping->start, pages->start);
    const Addr end = VG_MIN(mapping->end, pages->end + 1);
    for (UInt i = 0; i < LOOKAHEAD; i++) {
        if (address < start || address + LONGEST_INSTRUCTION > end)
            return False;
        const Effect effect = step(&address);
        if (effect == UNKNOWN || effect == OVERWRITES)
            return effect == OVERWRITES;
    }
    return False;
}

static Bool is_flags(Int offset)
{
    return offset >= FLAGS_START && offset < FLAGS_END;
}

static Bool may_read_flags(const Mapping *mapping, const IRStmt *statement)
{
    switch (statement->tag) {
    case Ist_WrTmp:
        return statement->Ist.WrTmp.data->tag == Iex_Get &&
               is_flags(statement->Ist.WrTmp.data->Iex.Get.offset);
    case Ist_Exit:
        return statement->Ist.Exit.jk != Ijk_Boring ||
               !is_dead_at(mapping, statement->Ist.Exit.dst);
    default:
        return statement->tag == Ist_Dirty;
    }
}

/* A user who asks for exact registers at faults gets them. So does code that may be rewritten, for
 * which VEX begins the block with a check. */
static Bool needs_exact_registers(const IRSB *block)
{
    for (Int i = 0; i < block->stmts_used && block->stmts[i]->tag != Ist_IMark; i++)
        if (block->stmts[i]->tag == Ist_Exit)
            return True;
    return VG_(clo_vex_control).iropt_register_updates_default >= VexRegUpdAllregsAtMemAccess ||
           VG_(clo_px_file_backed) >= VexRegUpdAllregsAtMemAccess;
}

static Bool has_load(const IRSB *block)
{
    for (Int i = 0; i < block->stmts_used; i++)
        if (block->stmts[i]->tag == Ist_WrTmp && block->stmts[i]->Ist.WrTmp.data->tag == Iex_Load)
            return True;
    return False;
}

void dead_flags_remove(IRSB *block, Addr address)
{
    const Mapping *const mapping = object_mapping_at(address);
    if (!mapping || !mapping->object || block->next->tag != Iex_Const ||
        (block->jumpkind != Ijk_Boring && block->jumpkind != Ijk_Call) ||
        !is_dead_at(mapping, block->next->Iex.Const.con) || needs_exact_registers(block))
        return;
    /* A load whose value went unused would be dropped, or put off, and its fault with it. */
    const Bool keeps_values = has_load(block);
    for (Int i = block->stmts_used - 1; i >= 0 && !may_read_flags(mapping, block->stmts[i]); i--) {
        IRStmt *const put = block->stmts[i];
        if (put->tag != Ist_Put || !is_flags(put->Ist.Put.offset))
            continue;
        if (keeps_values && put->Ist.Put.data->tag != Iex_Const)
            put->Ist.Put.offset = HOST_CODE_SINK;
        else
            block->stmts[i] = IRStmt_NoOp();
    }
}
