#include "tool/codegen/emit_call.h"

#include "tool/codegen/recovery.h"

static void prepare_arguments(const Call *call)
{
    for (UInt i = 0; i < call->argument_count; i++)
        compute(call->arguments[i]);
}

static void call_function(const Call *call)
{
    static const Int argument_registers[ARGUMENT_LIMIT] = {RDI, RSI, RDX, RCX, R8, R9};
    routines_emit_save(registers_scratch_in_use());
    for (UInt i = 0; i < call->argument_count; i++) {
        Value *const argument = call->arguments[i];
        const Int reg = argument_registers[i];
        if (!argument) {
            x86_op(X86_LEA, 8, reg, x86_memory(RBP, -STATE_BIAS));
        } else if (value_is_constant(argument)) {
            x86_load_constant(reg, argument->number);
        } else {
            const Operand place = registers_locate(argument);
            x86_load(reg, place.reg == NO_REGISTER ? place : routines_saved(place.reg));
            registers_release(argument);
        }
    }
    routines_emit_invoke(call->function, registers_scratch_in_use());
}

static Int take_result(Int target)
{
    const Int reg = registers_take_result(target, False);
    x86_load(reg, x86_absolute(&routines_result));
    return reg;
}

static Int call_pure(Value *value, Int target)
{
    prepare_arguments(value->call);
    registers_vacate_vectors();
    call_function(value->call);
    return take_result(target);
}

/* Values that are still needed must not be left in a word that the function may change. */
static void vacate_changed_words(const Call *call)
{
    for (Int word = call->first_changed; word < call->changed_end; word++)
        registers_vacate_word(word);
    for (UInt i = 0; i < state_variable_count; i++)
        registers_vacate_word(FIRST_VARIABLE + (Int)i);
    registers_vacate_vectors();
}

static void emit_unguarded(Value *effect)
{
    vacate_changed_words(effect->call);
    recovery_emit_late_writes();
    call_function(effect->call);
    if (effect->uses)
        registers_assign(effect, take_result(NO_REGISTER));
}

/* The register for the result, which holds what it is if the function is not called. */
static Int take_default(Value *effect)
{
    Value *const otherwise = effect->b;
    if (!otherwise)
        return registers_take(False);
    const Operand source = registers_use(otherwise);
    const Int reg = registers_is_spent(source.reg) ? source.reg : registers_take(False);
    x86_load(reg, source);
    return reg;
}

void emit_call(Value *effect)
{
    prepare_arguments(effect->call);
    if (!effect->a) {
        emit_unguarded(effect);
        return;
    }
    compute(effect->b);
    const Condition condition = compute_condition(effect->a);
    const Int result = effect->uses || effect->b ? take_default(effect) : NO_REGISTER;
    vacate_changed_words(effect->call);
    UChar *const detour = x86_jump_if(condition, x86_cursor);
    const UChar *const next = x86_cursor;

    linker_swap_cursors();
    x86_aim(detour, x86_cursor);
    if (effect->call->looks_at_state)
        recovery_emit_late_writes();
    call_function(effect->call);
    if (result != NO_REGISTER) {
        x86_load(result, x86_absolute(&routines_result));
        registers_assign(effect, result);
    }
    x86_jump(next);
    linker_swap_cursors();
}

void emit_flags(Value *effect)
{
    registers_lock(RCX);
    registers_vacate(RAX);
    registers_vacate(RCX);
    registers_vacate_vectors();
    x86_call(routines.flags);
    registers_assign(effect, RAX);
}

void emit_call_init(void)
{
    compute_register_operation(OP_PURE_CALL, call_pure);
}
