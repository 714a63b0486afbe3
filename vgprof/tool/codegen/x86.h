/* Encodes amd64 instructions, at a cursor. */
#ifndef VGPROF_TOOL_CODEGEN_X86_H
#define VGPROF_TOOL_CODEGEN_X86_H

#include <pub_tool_basics.h>

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 };
enum { NO_REGISTER = -1, XMM0 = 16, REGISTER_COUNT = 32 };

/* The lowest bit negates. */
typedef enum {
    IF_OVERFLOW,
    IF_NO_OVERFLOW,
    IF_BELOW,
    IF_NOT_BELOW,
    IF_EQUAL,
    IF_UNEQUAL,
    IF_NOT_ABOVE,
    IF_ABOVE,
    IF_SIGN,
    IF_NO_SIGN,
    IF_PARITY,
    IF_NO_PARITY,
    IF_LESS,
    IF_NOT_LESS,
    IF_NOT_GREATER,
    IF_GREATER,
} Condition;

/* A register, or else memory at base + (index << scale) + displacement. */
typedef struct {
    Char reg;
    Char base;
    Char index;
    UChar scale;
    Int displacement;
} Operand;

static inline Operand x86_register(Int reg)
{
    return (Operand){reg, NO_REGISTER, NO_REGISTER, 0, 0};
}

static inline Operand x86_memory(Int base, Int displacement)
{
    return (Operand){NO_REGISTER, base, NO_REGISTER, 0, displacement};
}

/* The address must be below 2 GB. */
static inline Operand x86_absolute(const void *address)
{
    return x86_memory(NO_REGISTER, (Int)(Word)address);
}

static inline Bool x86_fits_32_bits(Long number)
{
    return number == (Int)number;
}

/* Opcodes are given for the wide form; a size of 1 takes the one before. */
enum {
    X86_0F = 1 << 8,
    X86_F3 = 1 << 9,
    X86_LOCK = 1 << 10,
    X86_BYTE_OPERAND = 1 << 11, /* whatever the size */

    X86_TEST = 0x85,
    X86_STORE = 0x89,
    X86_LOAD = 0x8B,
    X86_LEA = 0x8D,
    X86_SHIFT = 0xC1, /* with a Shift for its register */
    X86_UNARY = 0xF7, /* with a Unary */
    X86_OTHER = 0xFF, /* with an Other */
    X86_CMOV = X86_0F | 0x40,
    X86_IMUL = X86_0F | 0xAF,
    X86_IMUL_IMMEDIATE = 0x69,
};

typedef enum { ALU_ADD, ALU_OR, ALU_ADC, ALU_SBB, ALU_AND, ALU_SUB, ALU_XOR, ALU_CMP } Alu;
typedef enum { SHIFT_ROL = 0, SHIFT_SHL = 4, SHIFT_SHR = 5, SHIFT_SAR = 7 } Shift;
typedef enum {
    UNARY_TEST,
    UNARY_NOT = 2,
    UNARY_NEG,
    UNARY_MUL,
    UNARY_IMUL,
    UNARY_DIV,
    UNARY_IDIV
} Unary;
typedef enum { OTHER_INC, OTHER_DEC, OTHER_CALL, OTHER_JUMP = 4 } Other;

/* The opcode of an instruction with a VEX prefix is its last byte and these. */
enum {
    VEX_0F = 1 << 8,
    VEX_0F38 = 2 << 8,
    VEX_0F3A = 3 << 8,
    VEX_66 = 1 << 10,
    VEX_F3 = 2 << 10,
    VEX_F2 = 3 << 10,
    VEX_W = 1 << 12,
};

enum { X86_NO_IMMEDIATE = -1, X86_JUMP_SIZE = 5, X86_JUMP_OPCODE = 0xE9 };

extern UChar *x86_cursor;

void x86_bytes(const HChar *bytes, UInt count);
#define X86_BYTES(text) x86_bytes(text, sizeof(text) - 1)

void x86_op(UInt opcode, UInt size, Int reg, Operand operand);
void x86_op_immediate(UInt opcode, UInt size, Int reg, Operand operand, UInt immediate_size,
                      Int immediate);

/* `source` is the register in the prefix, or NO_REGISTER. `immediate` is a byte, or
 * X86_NO_IMMEDIATE. */
void x86_vex(UInt opcode, Int reg, Int source, Operand operand, Int immediate);

/* Moves of a whole integer or vector register. None of these changes the flags. */
void x86_load(Int reg, Operand source);
void x86_store(Operand target, Int reg);
void x86_load_constant(Int reg, ULong constant);
void x86_load_extended(Int reg, UInt size, Operand source, UInt source_size, Bool is_signed);
void x86_store_constant(Operand target, UInt size, Int constant);
void x86_set_if(Condition condition, Int reg);

void x86_alu(Alu operation, UInt size, Int reg, Operand source);
void x86_alu_into(Alu operation, UInt size, Operand target, Int reg);
void x86_alu_constant(Alu operation, UInt size, Operand target, Int constant);
void x86_shift(Shift shift, UInt size, Int reg, UInt bits);

/* Moves the cursor to a good place for a routine to begin, and returns it. */
const UChar *x86_align(void);
void x86_return(void);

/* These return the address of their displacement, for x86_aim. */
UChar *x86_jump(const void *target);
UChar *x86_jump_if(Condition condition, const void *target);
UChar *x86_call(const void *target);
void x86_aim(UChar *displacement, const void *target);

#endif
