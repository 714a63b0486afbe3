#include "tool/codegen/flags_routine.h"

#include "tool/codegen/flags.h"
#include "tool/codegen/routines.h"

static const UChar *cases[1 << FLAGS_CONSTANT_SHIFT]; /* by the kind's low byte */

static void emit_ending(void)
{
    x86_alu_constant(ALU_AND, 4, x86_register(RAX), ALL_FLAGS);
    x86_return();
}

static void test_bit(Operand word, UInt bit)
{
    x86_op_immediate(X86_0F | 0xBA, 8, 4, word, 1, (Int)bit);
}

static void emit_simple_case(ThunkFamily family, UInt size, Operand second)
{
    const Bool is_step = family == THUNK_INC || family == THUNK_DEC;
    x86_load(RAX, state_place_of(WORD_THUNK_FIRST));
    if (family == THUNK_ADD || family == THUNK_SUB) {
        x86_alu(family == THUNK_ADD ? ALU_ADD : ALU_CMP, size, RAX, second);
    } else if (family == THUNK_ADC || family == THUNK_SBB) {
        /* VEX keeps the second operand with the old carry mixed in. */
        x86_load(RCX, state_place_of(WORD_THUNK_EXTRA));
        x86_alu_constant(ALU_AND, 4, x86_register(RCX), FLAG_CARRY);
        x86_alu(ALU_XOR, 8, RCX, second);
        test_bit(state_place_of(WORD_THUNK_EXTRA), 0);
        x86_alu(family == THUNK_ADC ? ALU_ADC : ALU_SBB, size, RAX, x86_register(RCX));
    } else if (is_step) {
        x86_op(X86_OTHER, size, family == THUNK_INC ? OTHER_DEC : OTHER_INC, x86_register(RAX));
        test_bit(state_place_of(WORD_THUNK_EXTRA), 0);
        x86_op(X86_OTHER, size, family == THUNK_INC ? OTHER_INC : OTHER_DEC, x86_register(RAX));
    } else if (family == THUNK_LOGIC) {
        x86_alu_constant(ALU_CMP, size, x86_register(RAX), 0);
    }
    if (family != THUNK_COPY) /* lahf; seto %al; shl $3, %al; rol $8, %ax */
        X86_BYTES("\x9F\x0F\x90\xC0\xC0\xE0\x03\x66\xC1\xC0\x08");
    emit_ending();
}

/* Shifts and multiplications: the result gives three flags, and %ecx gets the other two. */
static void emit_result_case(ThunkFamily family, UInt size)
{
    const Operand second = state_place_of(WORD_THUNK_SECOND);
    const Operand extra = x86_register(RCX);
    x86_load(RAX, state_place_of(WORD_THUNK_FIRST));
    if (family == THUNK_SMUL) {
        x86_op(X86_IMUL, size, RAX, second);
        x86_alu(ALU_SBB, 4, RCX, extra);
        x86_alu_constant(ALU_AND, 4, extra, FLAG_CARRY | FLAG_OVERFLOW);
    } else {
        x86_load(RCX, second);
        x86_alu(ALU_XOR, size, RCX, x86_register(RAX));
        x86_shift(SHIFT_SHR, size, RCX, 8 * size - 1);
        x86_shift(SHIFT_SHL, 4, RCX, __builtin_ctz(FLAG_OVERFLOW));
        test_bit(second, family == THUNK_SHL ? 8 * size - 1 : 0);
        x86_alu_constant(ALU_ADC, 4, extra, 0);
    }
    x86_alu_constant(ALU_CMP, size, x86_register(RAX), 0);
    X86_BYTES("\x9F\x0F\xB6\xC4"); /* lahf; movzbl %ah, %eax */
    x86_alu(ALU_OR, 4, RAX, extra);
    emit_ending();
}

/* NULL for a kind that is left to VEX, or that never occurs. */
static const UChar *emit_case(UInt kind, Bool is_packed)
{
    const ThunkFamily family = thunk_family_of(kind);
    const UInt size = thunk_size_of(kind);
    const UChar *const start = x86_align();
    if (is_packed) {
        if (!flags_may_pack(kind))
            return NULL;
        x86_load_extended(RCX, 8, state_place_of(WORD_THUNK_KIND), 4, True);
        x86_shift(SHIFT_SAR, 8, RCX, FLAGS_CONSTANT_SHIFT);
        emit_simple_case(family, size, x86_register(RCX));
    } else if (family <= THUNK_DEC) {
        emit_simple_case(family, size, state_place_of(WORD_THUNK_SECOND));
    } else if (family == THUNK_SHL || family == THUNK_SHR || (family == THUNK_SMUL && size > 1)) {
        emit_result_case(family, size);
    } else {
        return NULL;
    }
    return start;
}

const UChar *flags_routine_emit(void)
{
    const UChar *const ask_vex = x86_cursor;
    routines_emit_call_with_registers(LibVEX_GuestAMD64_get_rflags);
    x86_load(RAX, x86_absolute(&routines_result));
    emit_ending();

    for (UInt kind = 0; kind < 1 << FLAGS_CONSTANT_SHIFT; kind++) {
        const UChar *const code = emit_case(kind & ~FLAGS_PACKED, (kind & FLAGS_PACKED) != 0);
        cases[kind] = code ? code : ask_vex;
    }

    const UChar *const entry = x86_align();
    x86_load_extended(RAX, 4, state_place_of(WORD_THUNK_KIND), 1, False);
    x86_op(X86_OTHER, 4, OTHER_JUMP, (Operand){NO_REGISTER, NO_REGISTER, RAX, 3, (Int)(Addr)cases});
    return entry;
}
