#include "tool/codegen/emit.h"

#include "tool/codegen/emit_call.h"
#include "tool/codegen/emit_integer.h"
#include "tool/codegen/emit_vector.h"
#include "tool/codegen/recovery.h"

enum { BYTES_PER_VALUE = 96, BYTES_PER_BLOCK = 512 };

/* ---- Words ---- */

static void put_pinned(Value *value, Int reg)
{
    compute_into(value, reg);
    if (value_is_constant(value)) {
        registers_vacate(reg);
        if (value->number)
            x86_load_constant(reg, value->number);
        else
            x86_alu(ALU_XOR, 4, reg, x86_register(reg));
        return;
    }
    const Operand source = registers_use(value);
    if (source.reg != reg) {
        registers_vacate(reg);
        x86_load(reg, source);
        registers_assign(value, reg);
    }
}

/* Tells whether the word could be changed where it is, by adding to it. */
static Bool add_in_place(Value *sum, Int word)
{
    Value *const old = sum->a;
    if (sum->op != OP_SUM || sum->size != 8 || sum->b || sum->uses > 1 ||
        registers_is_placed(sum) || old->home != word || old->reg != NO_REGISTER || old->uses > 1)
        return False;
    x86_alu_constant(ALU_ADD, 8, state_words[word].home, (Int)sum->number);
    registers_release(old);
    registers_release(sum);
    return True;
}

static void put(Value *value, Int word)
{
    const WordPlace *const place = &state_words[word];
    if (place->pin != NO_REGISTER) {
        put_pinned(value, place->pin);
        recovery_note_store(word);
        return;
    }
    if (compute_is_immediate(value, 8)) {
        registers_vacate_word(word);
        x86_store_constant(place->home, 8, (Int)value->number);
    } else if (value->home == word) {
        registers_release(value);
    } else if (!add_in_place(value, word)) {
        compute(value);
        const Int reg = registers_use_register(value);
        registers_vacate_word(word);
        x86_store(place->home, reg);
        registers_note_stored(value, word);
    }
    recovery_note_store(word);
}

static void put_late(Value *value, Int word)
{
    const Bool may_wait = value_is_constant(value) || compute_defer(value, state_words[word].pin);
    if (!may_wait || !recovery_write_late(word, value->number))
        put(value, word);
}

/* ---- Memory ---- */

static void store(Value *effect)
{
    Value *const data = effect->c;
    const UInt size = effect->size;
    const Bool is_lane = data->op == OP_EXTRACT && data->size == size && data->uses == 1 &&
                         !registers_is_placed(data);
    compute(is_lane ? data->a : data);
    compute_prepare_address(effect);
    const Int reg = compute_is_immediate(data, size)
                        ? NO_REGISTER
                        : registers_use_register(is_lane ? data->a : data);
    const Operand address = compute_fetch_address(effect);
    if (is_lane) {
        emit_extract(address, reg, size, data->detail);
        registers_release(data);
    } else if (reg == NO_REGISTER) {
        x86_store_constant(address, size, compute_immediate(data, size));
    } else if (size == VECTOR_SIZE) {
        x86_store(address, reg);
    } else {
        x86_op(X86_STORE, size, reg, address);
    }
}

static void update(Value *effect)
{
    Value *const amount = effect->c;
    const Alu operation = effect->is_negative ? ALU_SUB : ALU_ADD;
    compute(amount);
    compute_prepare_address(effect);
    const Int reg =
        compute_is_immediate(amount, effect->size) ? NO_REGISTER : registers_use_register(amount);
    const Operand address = compute_fetch_address(effect);
    if (reg != NO_REGISTER)
        x86_alu_into(operation, effect->size, address, reg);
    else if (amount->number == 1 && !effect->is_negative)
        x86_op(X86_OTHER, effect->size, OTHER_INC, address);
    else
        x86_alu_constant(operation, effect->size, address, compute_immediate(amount, effect->size));
}

/* ---- Leaving ---- */

static void move_to_accumulator(Value *target)
{
    compute(target);
    if (value_is_constant(target))
        x86_load_constant(RAX, target->number);
    else
        x86_load(RAX, registers_use(target));
}

static void ask_core(UInt code)
{
    recovery_emit_late_writes();
    x86_store(state_words[WORD_IP].home, RAX);
    x86_load_constant(RDX, code);
    x86_jump(routines.assist);
}

static const Value *next_effect(const Value *effect)
{
    do
        effect++;
    while (!value_is_effect(effect));
    return effect;
}

/* Tells whether it has emitted the block's end too. */
static Bool side_exit(Value *exit, Addr block_end)
{
    const Condition condition = compute_condition(exit->a);
    if (exit->detail != END_JUMP) {
        UChar *const branch = x86_jump_if(condition, x86_cursor);
        linker_swap_cursors();
        x86_aim(branch, x86_cursor);
        x86_load_constant(RAX, exit->number);
        ask_core(exit->detail);
        linker_swap_cursors();
        return False;
    }
    /* VEX negates half of the conditions. The host should branch where the program does. */
    const Value *const end = next_effect(exit);
    const Bool is_negated = (Addr)exit->number == block_end && end->op == OP_END &&
                            end->detail == END_JUMP && value_is_constant(end->a);
    linker_emit_branch(condition ^ is_negated, is_negated ? end->a->number : exit->number);
    if (is_negated)
        linker_emit_jump(block_end);
    return is_negated;
}

/* A return arrives with its target in %rax. */
static void after_call(Addr return_address)
{
    if (x86_fits_32_bits((Long)return_address)) {
        x86_alu_constant(ALU_CMP, 8, x86_register(RAX), (Int)return_address);
    } else {
        x86_load_constant(RCX, return_address);
        x86_alu(ALU_CMP, 8, RAX, x86_register(RCX));
    }
    x86_jump_if(IF_UNEQUAL, routines.go_to);
    linker_emit_jump(return_address);
}

static void go_indirectly(Bool is_call)
{
    const Operand code = routines_emit_target_lookup();
    if (is_call) {
        x86_load(RCX, code);
        x86_op(X86_CMOV | IF_UNEQUAL, 8, RCX, x86_absolute(&routines.go_to_missed));
        x86_op(X86_OTHER, 4, OTHER_CALL, x86_register(RCX));
    } else {
        x86_jump_if(IF_UNEQUAL, routines.go_to_missed);
        x86_op(X86_OTHER, 4, OTHER_JUMP, code);
    }
}

static void end(Value *effect, Addr block_end)
{
    const Bool is_call = effect->detail == END_CALL;
    if (value_is_constant(effect->a) && is_call) {
        linker_emit_call(effect->a->number);
    } else if (value_is_constant(effect->a) && effect->detail == END_JUMP) {
        linker_emit_jump(effect->a->number);
    } else {
        move_to_accumulator(effect->a);
        if (effect->detail > END_RETURN)
            ask_core(effect->detail);
        else if (effect->detail == END_RETURN)
            x86_return();
        else
            go_indirectly(is_call);
    }
    if (is_call)
        after_call(block_end);
}

/* ---- The block ---- */

/* Signals and other threads get their turn only at such a check. Every cycle has one: it takes a
 * jump backwards, one through a pointer, a call, or a return that the call did not expect. */
static Bool may_close_cycle(BlockExtent extent)
{
    for (const Value *value = values.items; value < values.end - 1; value++)
        if (value->op == OP_EXIT && value->detail == END_JUMP && (Addr)value->number < extent.end)
            return True;
    const Value *const last = values.end - 1;
    return extent.address != extent.start || last->detail == END_CALL ||
           (last->detail == END_JUMP &&
            (!value_is_constant(last->a) || (Addr)last->a->number < extent.end));
}

static void check_turn(Addr address)
{
    UChar *const branch = routines_emit_turn_check();
    linker_swap_cursors();
    x86_aim(branch, x86_cursor);
    x86_load_constant(RAX, address);
    x86_jump(routines.end_turn);
    linker_swap_cursors();
}

static void place_initial_values(Value *value)
{
    for (; value < values.end && value->op != OP_CALL; value++)
        if (value->op == OP_INITIAL && value->uses)
            registers_place_initial(value);
}

/* Tells whether the block is complete. */
static Bool emit_effect(Value *effect, Addr block_end)
{
    switch (effect->op) {
    case OP_PUT_LATE:
        put_late(effect->a, (Int)effect->number);
        break;
    case OP_PUT:
        put(effect->a, (Int)effect->number);
        break;
    case OP_LOAD:
        compute(effect);
        break;
    case OP_STORE:
        store(effect);
        break;
    case OP_UPDATE:
        update(effect);
        break;
    case OP_SWAP:
        emit_swap(effect);
        break;
    case OP_DIVIDE:
        emit_divide(effect);
        break;
    case OP_FLAGS:
        emit_flags(effect);
        break;
    case OP_FENCE:
        X86_BYTES("\x0F\xAE\xF0");
        break;
    case OP_CALL:
        emit_call(effect);
        place_initial_values(effect + 1);
        break;
    case OP_EXIT:
        return side_exit(effect, block_end);
    default:
        end(effect, block_end);
        return True;
    }
    return False;
}

const UChar *emit_block(BlockExtent extent, UInt count)
{
    const SizeT size = BYTES_PER_BLOCK + (SizeT)count * BYTES_PER_VALUE;
    if (size > LINKER_PART_LIMIT)
        return NULL;
    Block *const block = linker_begin_block(extent.address, size);
    recovery_begin_block(block, extent.start);
    registers_clear();
    if (may_close_cycle(extent))
        check_turn(extent.address);
    place_initial_values(values.items);
    for (Value *value = values.items;; value++) {
        if (!value_is_effect(value) || value->is_sunk)
            continue;
        compute_epoch = value->epoch;
        if (emit_effect(value, extent.end))
            break;
        registers_unlock_all();
    }
    recovery_end_block();
    linker_end_block(values.end[-1].detail == END_CALL);
    return block->code;
}

void emit_init(void)
{
    emit_integer_init();
    emit_vector_init();
    emit_call_init();
}
