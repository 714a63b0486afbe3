/* The generator's own form of a block: one array of values, each after its operands.
 *
 * *Effects* happen in the order of the array. The other values are pure, and are computed when an
 * effect first needs them. An integer is always a whole register. One that stands for a narrower
 * type may have any bits above that type, so narrowing costs nothing, and `width` says when
 * widening costs nothing either.
 *
 * The functions that make pure values fold what they can. They look inside an operand only if it is
 * *fresh*: made for the same instruction and not kept in a word. Any other has a register already,
 * and using its operands instead would only keep those alive. */
#ifndef VGPROF_TOOL_CODEGEN_VALUE_H
#define VGPROF_TOOL_CODEGEN_VALUE_H

#include "tool/codegen/state.h"

typedef enum {
    OP_NOTHING,
    OP_CONSTANT,
    OP_INITIAL, /* what the word `number` holds at the block's start, or after the last call */
    OP_PAIR,    /* while lowering: a is the low half, b the high one, and c the whole or NULL */
    OP_SUM,     /* a + (b << detail) + number; a or b may be NULL */
    OP_ALU,     /* detail is an Alu */
    OP_SHIFT,   /* detail is a Shift */
    OP_MULTIPLY,
    OP_MULTIPLY_HIGH, /* detail is a Unary */
    OP_COUNT_BITS,    /* number is the opcode */
    OP_ZERO_EXTEND,   /* from `detail` bytes */
    OP_SIGN_EXTEND,
    OP_DEPOSIT, /* a, with its low `size` bytes from b */
    OP_SELECT,  /* c ? a : b; detail says that c nearly always holds */
    /* These three give 0 or 1, for the Condition in `detail`. */
    OP_COMPARE,
    OP_TEST,
    OP_COMPARE_FLOATS,
    OP_FLOAT_FLAGS, /* the flags that comparing a with b sets */
    OP_VECTOR,      /* see VectorForm */
    OP_EXTRACT,     /* the lane `detail` of a, which has `size` bytes */
    OP_FUSED,       /* a * b + c; number is the opcode */
    OP_PURE_CALL,
    OP_REMAINDER, /* of the division just before it */

    /* The address of an access is a, b, detail and number, as in OP_SUM. */
    OP_LOAD,
    OP_STORE,  /* c */
    OP_UPDATE, /* adds c, or with `is_negative` subtracts it */
    OP_SWAP,   /* at the address a: compares with b, and stores c */
    OP_DIVIDE, /* the high half a and the low half b, by c; detail is a Unary */
    OP_FLAGS,  /* the program's six arithmetic flags, from the words that stand for them */
    OP_FENCE,
    OP_PUT,      /* a, in the word `number` */
    OP_PUT_LATE, /* the same, for a constant or an offset that only faults and calls will see */
    OP_KILL,     /* nothing will read what the word `number` holds now */
    OP_CALL,     /* if a is NULL or true; otherwise its result is b */
    OP_EXIT,     /* to the address `number` if a is true; detail is the core's code, or 0 */
    OP_END,      /* goes to a; detail is the core's code, or an Ending */
} Op;

typedef enum { END_JUMP, END_CALL, END_RETURN } Ending;

enum { VECTOR_SIZE = 16, ARGUMENT_LIMIT = 6, VALUE_LIMIT = 4096 };

/* An OP_VECTOR is the instruction in `number`, with the prefix's source a and the operand b. If c
 * is not NULL, it is the rounding mode. `detail` is how many bytes b may have in memory, or 0. */
typedef enum {
    VECTOR_OPCODE_MASK = 0xFFFF,
    VECTOR_HAS_BYTE = 1 << 16,
    VECTOR_IS_SHIFT = 1 << 17, /* the target is in the prefix, and the opcode's extension follows */
    VECTOR_EXTENSION_SHIFT = 18,
    VECTOR_BYTE_SHIFT = 24,
} VectorForm;

typedef struct Value Value;

typedef struct {
    const void *function;
    UInt argument_count;
    Value *arguments[ARGUMENT_LIMIT]; /* NULL stands for the address of the registers */
    /* The words of the program that it may change. It may change any variable. */
    Short first_changed;
    Short changed_end;
    Bool looks_at_state; /* or may fault */
} Call;

struct Value {
    UChar op;
    UChar size;  /* in bytes, of the operation */
    UChar width; /* the bits above so many are 0 */
    UChar detail;
    Bool is_kept;
    Bool is_negative; /* for OP_UPDATE, and for a float that is a with its sign changed */
    /* liveness.c sets these. */
    Bool is_sunk;
    Char hint;
    UShort uses;
    UShort first_use;
    UShort epoch;
    UShort hint_epoch;
    /* registers.c sets these. */
    Char reg;
    Bool is_deferred; /* see compute_defer */
    Short home;
    Value *a;
    Value *b;
    Value *c;
    union {
        Long number;
        Call *call;
    };
};

typedef struct {
    Value items[VALUE_LIMIT];
    Value *end;
    Value *first_of_instruction;
    Bool is_declined; /* the block has something that the generator does not handle */
} Values;

extern Values values;

static inline Bool value_is_effect(const Value *value)
{
    return value->op >= OP_LOAD;
}

static inline Bool value_is_constant(const Value *value)
{
    return value->op == OP_CONSTANT;
}

/* Whether it is another value plus a constant. */
static inline Bool value_is_offset(const Value *value)
{
    return value->op == OP_SUM && value->size == 8 && value->a && !value->b;
}

static inline Bool value_is_vector(const Value *value)
{
    return value->size == VECTOR_SIZE;
}

static inline Bool value_is_condition(const Value *value)
{
    return value->op >= OP_COMPARE && value->op <= OP_COMPARE_FLOATS;
}

static inline Bool value_is_fresh(const Value *value)
{
    return value >= values.first_of_instruction && !value->is_kept;
}

/* A number's low `size` bytes, with their sign. */
static inline Long value_signed(Long number, UInt size)
{
    return (Long)((ULong)number << (64 - 8 * size)) >> (64 - 8 * size);
}

/* The other half of the array is for the rest of the statement that makes them so. */
static inline Bool values_are_too_many(void)
{
    return values.end >= values.items + VALUE_LIMIT / 2;
}

void values_clear(void);

/* Declines the block, and returns a value to go on with. */
Value *value_decline(void);

Value *value_new(Op op, UInt size, UInt detail, Value *a, Value *b);
Value *value_constant(Long number);
Value *value_pair(Value *low, Value *high, Value *whole);

/* The same bits in the low `size` bytes, without an extension that is not needed for them. */
Value *value_low_part(Value *value, UInt size);

Value *value_add(UInt size, Value *a, Value *b);
Value *value_subtract(UInt size, Value *a, Value *b);
Value *value_multiply(UInt size, Value *a, Value *b);
Value *value_logic(Alu operation, UInt size, Value *a, Value *b);
Value *value_mask(Value *a, Long mask);
Value *value_shift(Shift shift, UInt size, Value *a, Value *bits);
Value *value_zero_extend(Value *a, UInt from);
Value *value_sign_extend(Value *a, UInt from, UInt size);
Value *value_deposit(Value *whole, Value *part, UInt offset, UInt size);
Value *value_select(Value *condition, Value *if_true, Value *if_false);
Value *value_select_likely(Value *condition, Value *if_true, Value *if_false);

Value *value_compare(Condition condition, UInt size, Value *a, Value *b);
/* As after `test`. A NULL `mask` stands for a itself. */
Value *value_test(Condition condition, UInt size, Value *a, Value *mask);
Value *value_not(Value *condition);

/* A load or a store, with as much of `address` as its own addressing can do. */
Value *value_access(Op op, UInt size, Value *address);

#endif
