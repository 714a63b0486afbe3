/* Shorthand for building flat IR. Each function adds its statements to the block that ir_begin
 * started, and those that return an expression return an atom. */
#ifndef VGPROF_TOOL_INSTRUMENT_IR_H
#define VGPROF_TOOL_INSTRUMENT_IR_H

#include <pub_tool_basics.h>
#include <pub_tool_tooliface.h>

/* An empty block with the temporaries and the ending of `original`. */
IRSB *ir_begin(const IRSB *original, Bool is_for_fast_generator);

void ir_add(IRStmt *statement);
IRType ir_type_of(const IRExpr *expression);

/* Whether it is an exit, other than for a fault: stretch_interrupt mends the count after those. */
static inline Bool ir_may_leave(const IRStmt *statement)
{
    return statement->tag == Ist_Exit && statement->Ist.Exit.jk != Ijk_SigSEGV;
}

/* Computes an expression here, unless it is an atom already. */
IRExpr *ir_atom(IRExpr *expression);

IRExpr *ir_word(UWord value);
IRExpr *ir_pointer(const void *pointer);
IRExpr *ir_int(UInt value);

/* `value` if `guard` is NULL or true, and otherwise 0. */
IRExpr *ir_int_if(IRExpr *guard, UInt value);

IRExpr *ir_unary(IROp operation, IRExpr *operand);
IRExpr *ir_binary(IROp operation, IRExpr *left, IRExpr *right);
IRExpr *ir_plus(IRExpr *word, Word constant);
IRExpr *ir_shift(IROp operation, IRExpr *value, UInt bits);
IRExpr *ir_choose(IRExpr *condition, IRExpr *if_true, IRExpr *if_false);
IRExpr *ir_register(Int offset);

/* The processor must not have to wait for the next context, since it holds back the program's loads
 * meanwhile. So these two ask the fast generator for a branch, past which the processor can guess.
 * The second is just `value`. */
IRExpr *ir_choose_likely(IRExpr *condition, IRExpr *usually, IRExpr *seldom);
IRExpr *ir_expect(IRExpr *value, IRExpr *guess);

/* Memory of the collector's, at `base` plus `offset`. What is loaded is widened to a word. */
IRExpr *ir_load(IRExpr *base, Word offset);
IRExpr *ir_load_int(IRExpr *base, Word offset);
IRExpr *ir_load_byte(IRExpr *base, Word offset);
void ir_store(IRExpr *base, Word offset, IRExpr *value);

/* Adds or subtracts in place. */
void ir_update(IROp operation, IRExpr *base, Word offset, IRExpr *amount);

/* A word of the collector's, by its address. */
IRExpr *ir_read(const void *variable);
void ir_write(void *variable, IRExpr *value);

/* `amount` while counting is on, and otherwise 0. */
IRExpr *ir_if_counting(IRExpr *amount);

/* Calls a function of the collector if `guard` is NULL or true. An argument may be IRExpr_GSPTR(),
 * for the registers; they are all up to date only at a block's start and end. */
#define IR_CALL(guard, function, ...)                                                              \
    ir_call(guard, #function, function, (IRExpr *[8]){__VA_ARGS__})

IRDirty *ir_call(IRExpr *guard, const HChar *name, void *function, IRExpr **arguments);

/* Goes up with each call that is added. */
UInt ir_call_count(void);

/* The word that a call just added returns, or `otherwise` if its guard was false. */
IRExpr *ir_result(IRDirty *call, IRExpr *otherwise);

#endif
