#include "tool/instrument/counters.h"

#include "tool/base/options.h"
#include "tool/calls/counter.h"
#include "tool/calls/tree.h"
#include "tool/machine/jump.h"

enum { VECTOR_SIZE = 32, LEAST_BULK_ELEMENTS = 4 };

/* Whether the block has been reached in a context of another function, and so may be again. */
static Bool is_astray;

void counters_begin_block(const Place *place)
{
    const Node *const running = tree_running();
    is_astray =
        running->kind != RECORD_ROOT && !counter_belongs(running, code_known_function(place));
}

static void add_to_counter(UInt function, UInt counter, IRExpr *amount)
{
    if (is_astray) {
        IR_CALL(NULL, counter_add, ir_read(&tree_running_node), ir_word(function), ir_word(counter),
                amount);
        return;
    }
    IRExpr *const counters = ir_load_int(ir_read(&tree_running_node), offsetof(Node, counters));
    ir_update(Iop_Add64, counters, (Word)(counter * sizeof(Long)), amount);
}

static void count(const Stretch *stretch, IRExpr *instructions, IRExpr *runs)
{
    ir_update(Iop_Add64, ir_pointer(&instruction_clock.now), 0, instructions);
    if (stretch->function)
        add_to_counter(stretch->function, stretch->counter, ir_if_counting(runs));
}

static IRExpr *running_costs(void)
{
    return ir_load_int(ir_read(&tree_running_node), offsetof(Node, costs));
}

static void add_fixed_costs(const StretchShape *shape)
{
    if (!shape->fixed_cost_count)
        return;
    UWord columns = 0;
    for (UInt i = 0; i < shape->fixed_cost_count; i++)
        columns |= 1UL << shape->fixed_costs[i].column;
    IRExpr *const costs = running_costs();
    for (; columns; columns &= columns - 1) {
        const Column column = __builtin_ctzl(columns);
        UInt sum = 0;
        for (UInt i = 0; i < shape->fixed_cost_count; i++)
            sum += shape->fixed_costs[i].column == column;
        ir_update(Iop_Add64, costs, column_offset(column), ir_if_counting(ir_word(sum)));
    }
}

const Stretch *counters_add_stretch(const Place *place, const StretchShape *shape)
{
    const Stretch *const stretch = stretch_intern(place, shape);
    count(stretch, ir_word(shape->instructions), ir_word(1));
    add_fixed_costs(shape);
    return stretch;
}

void counters_add_event(InstructionRef instruction, Column column, IRExpr *amount)
{
    IRExpr *const counted = ir_if_counting(amount);
    ir_update(Iop_Add64, running_costs(), column_offset(column), counted);
    const UInt function = stretch_with(instruction)->function;
    if (function)
        add_to_counter(function, stretch_counter_for(instruction, column), counted);
}

void counters_add_rare_event(InstructionRef instruction, Column column, IRExpr *guard)
{
    IRExpr *const amount = ir_unary(Iop_1Uto64, guard);
    if (stretch_is_in_stub(instruction))
        IR_CALL(ir_binary(Iop_CmpNE64, ir_if_counting(amount), ir_word(0)), stretch_charge,
                ir_word(instruction), ir_word(column));
    else
        counters_add_event(instruction, column, amount);
}

/* ---- Jumps ---- */

void counters_add_jump(const Place *source, Addr target, IRExpr *is_taken)
{
    const JumpCounts *const counts = jump_counts_for(source, target);
    if (!counts)
        return;
    IRExpr *const once = ir_if_counting(ir_word(1));
    if (is_taken)
        ir_update(Iop_Add64, ir_pointer(&counts->executed), 0, once);
    ir_update(Iop_Add64, ir_pointer(&counts->taken), 0,
              is_taken ? ir_if_counting(ir_unary(Iop_1Uto64, is_taken)) : once);
}

/* ---- Repetitions ----
 * A block may be entered for the first element or for a later one, and cannot tell which. So an
 * element costs 1 if the bytes that were left before it are a multiple of the vector's size. */

static UInt elements_per_count(UInt element_size)
{
    return options.counts_repetitions_by_vector ? VECTOR_SIZE / element_size : 1;
}

static IRExpr *counts_up_to(IRExpr *elements, UInt element_size)
{
    return ir_shift(Iop_Shr64, elements, __builtin_ctz(elements_per_count(element_size)));
}

static void run_in_bulk(const CountedRepetition *counted)
{
    const Repetition *const repetition = &counted->repetition;
    IRExpr *const before = ir_register(repetition->counter);
    IRDirty *const call =
        IR_CALL(ir_binary(Iop_CmpLE64U, ir_word(LEAST_BULK_ELEMENTS), before),
                repetition->run_in_bulk, IRExpr_GSPTR(), ir_word(repetition->element_size));
    call->fxState[0].fx = Ifx_Modify;
    IRExpr *const cost =
        ir_binary(Iop_Sub64, counts_up_to(before, repetition->element_size),
                  counts_up_to(ir_register(repetition->counter), repetition->element_size));
    count(counted->stretch, cost, cost);
}

CountedRepetition counters_begin_repetition(const Place *place, UInt length, Repetition repetition,
                                            Bool may_use_bulk)
{
    const CountedRepetition counted = {
        repetition, stretch_intern(place, &(StretchShape){.instructions = 1, .lengths = {length}})};
    ir_write(&stretch_running, ir_word(0));
    if (may_use_bulk && repetition.run_in_bulk)
        run_in_bulk(&counted);
    return counted;
}

static void count_if(const CountedRepetition *counted, IRExpr *guard)
{
    IRExpr *const cost = guard ? ir_unary(Iop_1Uto64, guard) : ir_word(1);
    count(counted->stretch, cost, cost);
}

void counters_add_element(const CountedRepetition *counted, IRExpr *left)
{
    IRExpr *const mask = ir_word(elements_per_count(counted->repetition.element_size) - 1);
    count_if(counted, ir_binary(Iop_CmpEQ64, ir_binary(Iop_And64, left, mask), mask));
}

/* Callgrind counts each time through the block, so an end that follows an element is no more. */
void counters_end_repetition(const CountedRepetition *counted, IRExpr *guard, Bool is_after_element)
{
    if (options.counts_repetitions_by_vector || !is_after_element)
        count_if(counted, guard);
}
