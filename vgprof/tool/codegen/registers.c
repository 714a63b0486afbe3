#include "tool/codegen/registers.h"

#include <pub_tool_libcassert.h>

static const UInt VECTOR_REGISTERS = 0xFFFFU << XMM0;

static Value *holders[REGISTER_COUNT];
/* An entry counts only while its value has that word for its home. */
static Value *residents[WORD_COUNT];
static UInt locked;
/* Homes that an operand is still to be read from, each as the bit of its number modulo 64. */
static ULong locked_homes;
static UInt used_vectors;

void registers_clear(void)
{
    for (Int reg = 0; reg < REGISTER_COUNT; reg++)
        holders[reg] = NULL;
    used_vectors = 0;
    registers_unlock_all();
}

static Value *holder_of(Int reg)
{
    return holders[reg] && holders[reg]->uses ? holders[reg] : NULL;
}

UInt registers_scratch_in_use(void)
{
    UInt in_use = 0;
    for (UInt among = SCRATCH_REGISTERS; among; among &= among - 1)
        in_use |= holder_of(__builtin_ctz(among)) ? among & -among : 0;
    return in_use;
}

static Value *resident_of(Int word)
{
    Value *const value = residents[word];
    return value && value < values.end && value->uses && value->home == word ? value : NULL;
}

void registers_assign(Value *value, Int reg)
{
    holders[reg] = value;
    used_vectors |= 1U << reg & VECTOR_REGISTERS;
    /* A pinned register is the better place, since it frees a scratch one. */
    if (value->reg != NO_REGISTER && value->reg != reg && SCRATCH_REGISTERS >> value->reg & 1)
        holders[(Int)value->reg] = NULL;
    value->reg = (Char)reg;
}

void registers_note_stored(Value *value, Int word)
{
    if (value->home == NO_WORD && !value_is_constant(value)) {
        value->home = (Short)word;
        residents[word] = value;
    }
}

void registers_place_initial(Value *value)
{
    const Int word = (Int)value->number;
    if (state_words[word].pin != NO_REGISTER)
        registers_assign(value, state_words[word].pin);
    else
        registers_note_stored(value, word);
}

void registers_lock(Int reg)
{
    locked |= 1U << reg;
}

void registers_unlock_all(void)
{
    locked = 0;
    locked_homes = 0;
}

/* ---- Making room ---- */

static UInt class_of(Bool is_vector)
{
    return is_vector ? VECTOR_REGISTERS : SCRATCH_REGISTERS;
}

static Int find_empty(UInt among)
{
    for (; among; among &= among - 1)
        if (!holder_of(__builtin_ctz(among)))
            return __builtin_ctz(among);
    return NO_REGISTER;
}

static void spill(Value *value, Int reg)
{
    Int word = FIRST_SPILL;
    while (resident_of(word) || locked_homes >> word % 64 & 1)
        word++;
    tl_assert(word < WORD_COUNT - 1);
    x86_store(state_words[word].home, reg);
    registers_note_stored(value, word);
}

static Int other_register_of(const Value *value)
{
    for (Int reg = 0; reg < XMM0; reg++)
        if (holders[reg] == value)
            return reg;
    return NO_REGISTER;
}

void registers_vacate(Int reg)
{
    Value *const value = holder_of(reg);
    holders[reg] = NULL;
    registers_lock(reg);
    if (!value || value->reg != reg)
        return;
    value->reg = (Char)other_register_of(value);
    if (registers_is_placed(value))
        return;
    const Int refuge = reg < XMM0 ? find_empty(SCRATCH_REGISTERS & ~locked) : NO_REGISTER;
    if (refuge == NO_REGISTER) {
        spill(value, reg);
    } else {
        x86_load(refuge, x86_register(reg));
        registers_assign(value, refuge);
    }
}

void registers_vacate_vectors(void)
{
    for (; used_vectors; used_vectors &= used_vectors - 1)
        registers_vacate(__builtin_ctz(used_vectors));
}

/* One that has a home costs no store. Otherwise the oldest is least likely to be needed next. */
static Int choose_victim(UInt among)
{
    tl_assert(among);
    Int victim = __builtin_ctz(among);
    for (; among; among &= among - 1) {
        const Value *const best = holders[victim];
        const Value *const other = holders[__builtin_ctz(among)];
        if (!other->home == !best->home ? other < best : other->home != NO_WORD)
            victim = __builtin_ctz(among);
    }
    return victim;
}

Int registers_take(Bool is_vector)
{
    const UInt unlocked = class_of(is_vector) & ~locked;
    Int reg = find_empty(unlocked);
    if (reg == NO_REGISTER)
        reg = choose_victim(unlocked);
    registers_vacate(reg);
    return reg;
}

Bool registers_is_spent(Int reg)
{
    return reg != NO_REGISTER && (SCRATCH_REGISTERS | VECTOR_REGISTERS) >> reg & 1 &&
           !holder_of(reg);
}

Int registers_take_result(Int target, Bool is_vector)
{
    const Int reg = target != NO_REGISTER ? target : find_empty(class_of(is_vector) & locked);
    if (reg == NO_REGISTER)
        return registers_take(is_vector);
    registers_vacate(reg);
    return reg;
}

/* ---- Using values ---- */

Operand registers_locate(const Value *value)
{
    tl_assert(registers_is_placed(value));
    return value->reg != NO_REGISTER ? x86_register(value->reg) : state_words[value->home].home;
}

void registers_release(Value *value)
{
    value->uses--;
}

Operand registers_use(Value *value)
{
    if (value_is_constant(value))
        return x86_register(registers_use_register(value));
    if (value->reg != NO_REGISTER)
        registers_lock(value->reg);
    else
        locked_homes |= 1ULL << value->home % 64;
    registers_release(value);
    return registers_locate(value);
}

static void bring_to_register(Value *value)
{
    const Int reg = registers_take(value_is_vector(value));
    x86_load(reg, registers_locate(value));
    registers_assign(value, reg);
}

Int registers_use_register(Value *value)
{
    if (value_is_constant(value)) {
        const Int reg = registers_take(False);
        x86_load_constant(reg, value->number);
        return reg;
    }
    if (value->reg == NO_REGISTER)
        bring_to_register(value);
    return registers_use(value).reg;
}

void registers_vacate_word(Int word)
{
    if (state_words[word].pin != NO_REGISTER) {
        registers_vacate(state_words[word].pin);
        return;
    }
    Value *const value = resident_of(word);
    if (!value)
        return;
    const UInt were_locked = locked;
    if (value->reg == NO_REGISTER)
        bring_to_register(value);
    value->home = NO_WORD;
    locked = were_locked;
}
