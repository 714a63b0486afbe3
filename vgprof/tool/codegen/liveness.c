#include "tool/codegen/liveness.h"

#include <pub_tool_libcbase.h>

#include "tool/codegen/flags.h"

/* Each is the index of the nearest such value after the one being looked at. */
static UInt next_exit;
static UInt next_fault;
static UInt next_effect;
/* With the number of the block in the high half, so that it need not be cleared. */
static ULong next_write[FIRST_SPILL];
static ULong block_stamp;
static UInt epoch;

static UInt next_write_of(Int word)
{
    return next_write[word] >= block_stamp ? (UInt)next_write[word] : VALUE_LIMIT;
}

static void note_write(Int word, UInt index)
{
    next_write[word] = block_stamp | index;
}

static inline void use(Value *operand, UInt index)
{
    if (operand && (!operand->uses++ || index < operand->first_use))
        operand->first_use = index;
}

static void use_operands(Value *value)
{
    use(value->a, value->first_use);
    use(value->b, value->first_use);
    use(value->c, value->first_use);
    if (value->op == OP_CALL || value->op == OP_PURE_CALL)
        for (UInt i = 0; i < value->call->argument_count; i++)
            use(value->call->arguments[i], value->first_use);
}

/* ---- Writes ---- */

static Bool keeps_put(Value *put, UInt index)
{
    const Int word = (Int)put->number;
    const WordPlace *const place = &state_words[word];
    const UInt replaced = next_write_of(word);
    const Bool is_needed = next_exit < replaced && !place->is_for_faults;
    note_write(word, index);
    if (!is_needed && next_fault >= replaced)
        return False;
    const Bool is_pinned = place->pin != NO_REGISTER;
    if (!is_needed && (is_pinned ? value_is_offset(put->a) : value_is_constant(put->a))) {
        put->op = OP_PUT_LATE;
    } else if (is_pinned) {
        put->a->hint = place->pin;
        put->a->hint_epoch = epoch;
    }
    return True;
}

/* ---- Accesses ---- */

static Bool is_same_access(const Value *a, const Value *b)
{
    return a->size == b->size && a->a == b->a && a->b == b->b && a->detail == b->detail &&
           a->number == b->number;
}

/* A load, an addition and a store become one instruction, if nothing else needs what they compute.
 */
static void fuse_update(Value *store)
{
    Value *const sum = store->c;
    const Bool subtracts = sum->op == OP_ALU && sum->detail == ALU_SUB;
    const Bool adds = sum->op == OP_SUM && !sum->detail && !(sum->b && sum->number);
    if (!(adds || subtracts) || sum->uses || sum->size != store->size)
        return;
    Value *const load = sum->a;
    if (!load || load->op != OP_LOAD || load->uses || !is_same_access(load, store) ||
        sum->b == load)
        return;
    for (const Value *between = load + 1; between < store; between++)
        if (value_is_effect(between) ||
            (between != sum && (between->a == load || between->b == load || between->c == load)) ||
            between->a == sum || between->b == sum || between->c == sum ||
            between->op == OP_PURE_CALL)
            return;
    store->op = OP_UPDATE;
    store->is_negative = subtracts;
    store->c = sum->b;
    if (!sum->b) {
        *sum = (Value){.op = OP_CONSTANT, .size = 8, .reg = NO_REGISTER, .number = sum->number};
        store->c = sum;
    }
    load->op = OP_NOTHING;
}

/* Tells whether the effect stays. */
static Bool analyse_effect(Value *effect, UInt index)
{
    switch (effect->op) {
    case OP_PUT:
        return keeps_put(effect, index);
    case OP_KILL:
        note_write((Int)effect->number, index);
        return False;
    case OP_FLAGS:
        for (Int word = WORD_THUNK_KIND; effect->uses && word <= WORD_THUNK_EXTRA; word++)
            note_write(word, VALUE_LIMIT);
        epoch += effect->uses > 0;
        return effect->uses;
    case OP_FENCE:
        return True;
    case OP_EXIT:
    case OP_END:
        next_exit = index;
        next_fault = effect->detail > END_RETURN ? index : next_fault;
        break;
    case OP_CALL:
        next_exit = next_fault = index;
        break;
    case OP_STORE:
        fuse_update(effect);
        next_fault = index;
        break;
    case OP_LOAD:
        effect->is_sunk = effect->uses && effect->first_use == next_effect &&
                          values.items[next_effect].epoch != NO_EPOCH;
        if (effect->is_sunk)
            values.items[next_effect].epoch = NO_EPOCH;
        /* Its own result may use the hint, since a load that faults changes no register. */
        effect->hint_epoch += !effect->is_sunk && effect->hint_epoch == epoch;
        next_fault = index;
        break;
    default:
        next_fault = index;
    }
    epoch++;
    return True;
}

UInt liveness_analyse(void)
{
    block_stamp += 1ULL << 32;
    next_exit = next_fault = next_effect = VALUE_LIMIT;
    epoch = NO_EPOCH + 1;
    UInt count = 0;
    for (Value *value = values.end; value-- > values.items;) {
        const UInt index = value - values.items;
        if (!value_is_effect(value)) {
            if (!value->uses)
                continue;
        } else if (!analyse_effect(value, index)) {
            value->op = OP_NOTHING;
            continue;
        } else if (!value->is_sunk) {
            value->first_use = next_effect = index;
            value->epoch = epoch;
        }
        use_operands(value);
        count++;
    }
    return count;
}
