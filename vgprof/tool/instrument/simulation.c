#include "tool/instrument/simulation.h"

#include <pub_tool_libcbase.h>

#include "tool/base/options.h"
#include "tool/base/vector.h"
#include "tool/instrument/accesses.h"
#include "tool/instrument/counters.h"
#include "tool/machine/cache.h"
#include "tool/machine/predictor.h"

static Column atomics; /* or 0 */
static const IRSB *in;
static Addr fetched_line; /* the latest that the block has fetched, or 1 */

/* An access is simulated once its instruction has done with what it loaded, to spare a register. */
static Access waiting;

/* The instruction being copied. */
static struct {
    InstructionRef ref;
    Addr address;
    Addr next;
    Bool is_certain; /* whenever its stretch runs, it gets as far as it has been copied */
} current;

void simulation_begin_block(const IRSB *block)
{
    in = block;
    fetched_line = 1;
}

/* ---- What a statement does ---- */

static Bool ends_instruction(Int index)
{
    return index == in->stmts_used || in->stmts[index]->tag == Ist_IMark;
}

static Bool only_computes(Int index)
{
    const IRStmt *const statement = index < in->stmts_used ? in->stmts[index] : NULL;
    return statement &&
           (statement->tag == Ist_Put || statement->tag == Ist_NoOp ||
            (statement->tag == Ist_WrTmp && statement->Ist.WrTmp.data->tag != Iex_Load));
}

/* Whether the instruction's next access writes just what this one has read. */
static Bool is_written_back(const Access *read, Int index)
{
    while (!ends_instruction(++index) && in->stmts[index]->tag != Ist_Exit) {
        const Access next = accesses_of(in->stmts[index]);
        if (next.address)
            return !next.reads && !next.guard && next.size == read->size &&
                   eqIRAtom(next.address, read->address);
    }
    return False;
}

/* As in callgrind, changing memory in place is one access, a write. */
static Access simulated_access(Int index)
{
    if (!options.simulates_caches || only_computes(index))
        return (Access){.address = NULL};
    const Access access = accesses_of(in->stmts[index]);
    if (access.address && !access.writes && !access.guard && is_written_back(&access, index))
        return (Access){.address = NULL};
    return access;
}

static Column column_of(const Access *access)
{
    return access->writes ? cache_writes : cache_reads;
}

static Bool is_simulated_branch(const IRStmt *statement)
{
    if (!options.simulates_branches || statement->tag != Ist_Exit)
        return False;
    const IRJumpKind kind = statement->Ist.Exit.jk;
    return kind == Ijk_Boring || kind == Ijk_Call || kind == Ijk_Ret;
}

/* ---- Fixed costs ---- */

static void add_fixed_cost(Vector *costs, UInt instruction, Column column)
{
    *VECTOR_REACH(costs, FixedCost, costs->count) = (FixedCost){instruction, column};
}

void simulation_measure(Int first, StretchShape *shape)
{
    static Vector costs; /* FixedCost */
    costs.count = 0;
    UInt instruction = 0;
    for (Int i = first + 1; i < in->stmts_used; i++) {
        const IRStmt *const statement = in->stmts[i];
        if (statement->tag == Ist_IMark && ++instruction == shape->instructions)
            break;
        const Access access = simulated_access(i);
        if (access.address && !access.guard)
            add_fixed_cost(&costs, instruction, column_of(&access));
        if (is_simulated_branch(statement))
            add_fixed_cost(&costs, instruction, predictor_conditional.executed);
        if (ir_may_leave(statement))
            break;
    }
    shape->fixed_costs = costs.items;
    shape->fixed_cost_count = costs.count;
}

/* Counts an event that happens if `guard` is NULL or true, unless it is a fixed cost. */
static void count(Column column, IRExpr *guard)
{
    if (guard || !current.is_certain)
        counters_add_event(current.ref, column, guard ? ir_unary(Iop_1Uto64, guard) : ir_word(1));
}

/* ---- Caches ---- */

static IRExpr *probe(UInt size)
{
    return ir_word((CacheProbe){{size, current.ref}}.word);
}

static void advance_time(void)
{
    ir_write(&cache_time, ir_plus(ir_read(&cache_time), CACHE_TIME_STEP));
}

static CachedLine *code_slot(Addr line)
{
    return first_level_slot(&cache_of_code, line);
}

/* Only an instruction that reaches into another line can miss. */
static void fetch(UInt length)
{
    const UWord line_size = 1UL << cache_of_code.geometry.line_shift;
    const Addr first = current.address & -line_size;
    const Addr last = (current.next - 1) & -line_size;
    if (first == fetched_line && last == fetched_line)
        return;
    const Addr first_new = first == fetched_line ? first + line_size : first;
    IRExpr *is_absent = ir_binary(Iop_CmpNE64, ir_read(&code_slot(last)->address), ir_word(last));
    for (Addr line = first_new; line < last; line += line_size) {
        IRExpr *const difference =
            ir_binary(Iop_Xor64, ir_read(&code_slot(line)->address), ir_word(line));
        is_absent =
            ir_binary(Iop_CmpNE64, ir_binary(Iop_Or64, ir_unary(Iop_1Uto64, is_absent), difference),
                      ir_word(0));
    }
    advance_time();
    IR_CALL(is_absent, cache_fetch, ir_word(current.address), probe(length));
    for (Addr line = first_new; line <= last; line += line_size)
        ir_write(&code_slot(line)->time,
                 ir_plus(ir_read(&cache_time), (Word)((line - first) / line_size)));
    fetched_line = last;
}

/* As first_level_slot, in bytes from the first. */
static IRExpr *data_slot(IRExpr *address)
{
    const UInt shift = cache_of_data.geometry.line_shift - __builtin_ctz(sizeof(CachedLine));
    return ir_binary(Iop_And64, ir_shift(Iop_Shr64, address, shift),
                     ir_word((FIRST_LEVEL_SLOTS - 1) * sizeof(CachedLine)));
}

static void call_for(const Access *access, IRExpr *guard, UInt size)
{
    if (access->writes)
        IR_CALL(guard, cache_write, access->address, probe(size));
    else
        IR_CALL(guard, cache_read, access->address, probe(size));
}

static void add_access(const Access *access)
{
    const UInt size = VG_MIN((UInt)access->size, cache_greatest_access());
    count(column_of(access), access->guard);
    advance_time();
    if (access->guard) {
        call_for(access, access->guard, size);
        return;
    }
    IRExpr *const slot = data_slot(access->address);
    IRExpr *const into_line =
        ir_binary(Iop_Sub64, access->address, ir_load(slot, (Word)&cache_of_data.slots->address));
    IRExpr *const last_start = ir_word((1UL << cache_of_data.geometry.line_shift) - size);
    call_for(access, ir_binary(Iop_CmpLT64U, last_start, into_line), size);
    ir_store(slot, (Word)&cache_of_data.slots->time, ir_read(&cache_time));
}

/* ---- Branches ---- */

/* VEX may turn a condition round, and leave the block where the branch is not taken. */
static Bool is_inverted(Int exit)
{
    for (Int i = exit + 1; !ends_instruction(i); i++)
        if (in->stmts[i]->tag == Ist_Exit)
            return False;
    return in->stmts[exit]->Ist.Exit.dst->Ico.U64 == current.next;
}

/* It has no branch of its own, which the real processor would mispredict as often. */
static void add_conditional_branch(Int exit)
{
    IRExpr *const leaves = ir_unary(Iop_1Uto64, in->stmts[exit]->Ist.Exit.guard);
    IRExpr *const taken = is_inverted(exit) ? ir_binary(Iop_Xor64, leaves, ir_word(1)) : leaves;
    IRExpr *const history = ir_read(&predictor.history);
    const Word counters = (Word)predictor_counters_for(current.address);
    IRExpr *const step = ir_binary(Iop_Add64, ir_load_byte(history, counters), taken);
    ir_store(history, counters,
             ir_unary(Iop_64to8, ir_load_byte(step, (Word)predictor.counter_after)));
    IRExpr *const longer = ir_binary(Iop_Add64, ir_shift(Iop_Shl64, history, 1), taken);
    ir_write(&predictor.history, ir_binary(Iop_And64, longer, ir_word(PREDICTOR_HISTORIES - 1)));
    count(predictor_conditional.executed, NULL);
    counters_add_event(current.ref, predictor_conditional.mispredicted,
                       ir_load_byte(step, (Word)predictor.is_mispredicted));
}

void simulation_add_indirect_branch(IRExpr *target)
{
    if (!options.simulates_branches)
        return;
    Addr *const predicted = predictor_target_for(current.address);
    IRExpr *const is_wrong = ir_binary(Iop_CmpNE64, ir_read(predicted), target);
    ir_write(predicted, target);
    counters_add_event(current.ref, predictor_indirect.executed, ir_word(1));
    counters_add_rare_event(current.ref, predictor_indirect.mispredicted, is_wrong);
}

/* ---- The instruction ---- */

void simulation_begin_instruction(const IRStmt *mark, InstructionRef instruction, Bool repeats)
{
    current.ref = instruction;
    current.address = mark->Ist.IMark.addr;
    current.next = current.address + mark->Ist.IMark.len;
    current.is_certain = !repeats;
    if (options.simulates_caches)
        fetch(mark->Ist.IMark.len);
}

void simulation_before_exit(Int index)
{
    if (is_simulated_branch(in->stmts[index]))
        add_conditional_branch(index);
    current.is_certain &= !ir_may_leave(in->stmts[index]);
}

Bool simulation_sees_access(Int index)
{
    return simulated_access(index).address != NULL;
}

void simulation_count_atomics(void)
{
    atomics = column_new("Ge");
}

/* A pair of a linked load and a conditional store counts once. */
static Bool is_atomic(const IRStmt *statement)
{
    return statement->tag == Ist_CAS ||
           (statement->tag == Ist_LLSC && statement->Ist.LLSC.storedata);
}

void simulation_after_statement(Int index)
{
    if (atomics && is_atomic(in->stmts[index]))
        counters_add_event(current.ref, atomics, ir_word(1));
    const Access access = simulated_access(index);
    if (access.address)
        waiting = access;
    if (waiting.address && !only_computes(index + 1)) {
        add_access(&waiting);
        waiting.address = NULL;
    }
}
