#include "tool/codegen/recovery.h"

#include <pub_tool_libcbase.h>

#include "tool/codegen/value.h"

static Block *current;
static LateWrite writes[VALUE_LIMIT];
static UInt write_count;
/* For each word, the latest of them, counted from 1; void unless that is for the word. */
static UShort latest[FIRST_SPILL];

static const LateWrite *pending_write(Int word)
{
    const UInt number = latest[word];
    const LateWrite *const write = number && number <= write_count ? &writes[number - 1] : NULL;
    return write && write->word == word && write->is_set ? write : NULL;
}

static void add_write(Int word, Bool is_set, Int value)
{
    writes[write_count++] = (LateWrite){x86_cursor - current->code, word, is_set, value};
    latest[word] = write_count;
}

void recovery_begin_block(Block *block, Addr base)
{
    current = block;
    block->base = base;
    write_count = 0;
}

void recovery_end_block(void)
{
    LateWrite *const copy = linker_allocate(write_count * sizeof *writes);
    for (UInt i = 0; i < write_count; i++)
        copy[i] = writes[i];
    current->late_writes = copy;
    current->late_write_count = write_count;
}

Bool recovery_write_late(Int word, Long value)
{
    value -= word == WORD_IP ? (Long)current->base : 0;
    if (x86_fits_32_bits(value))
        add_write(word, True, (Int)value);
    return x86_fits_32_bits(value);
}

void recovery_note_store(Int word)
{
    if (pending_write(word) || word == WORD_IP)
        add_write(word, False, 0);
}

static ULong value_of(const Block *block, const LateWrite *write)
{
    return (write->word == WORD_IP ? block->base : 0) + write->value;
}

static void emit_store(Int word, ULong value)
{
    Operand home = state_words[word].home;
    x86_store_constant(home, 8, (Int)value);
    home.displacement += sizeof(UInt);
    if (!x86_fits_32_bits((Long)value))
        x86_store_constant(home, 4, (Int)(value >> 32));
}

/* The other words are never late at a call or an exit. */
void recovery_emit_late_writes(void)
{
    const UInt number = latest[WORD_IP];
    if (!number || number > write_count || writes[number - 1].word != WORD_IP)
        emit_store(WORD_IP, current->address);
    else if (pending_write(WORD_IP))
        emit_store(WORD_IP, value_of(current, pending_write(WORD_IP)));
    for (Int word = FIRST_VARIABLE; word < FIRST_VARIABLE + (Int)state_variable_count; word++)
        if (pending_write(word))
            emit_store(word, value_of(current, pending_write(word)));
}

/* ---- At a fault ---- */

static ULong host_register(const struct vki_ucontext *context, Int reg)
{
    const struct vki_sigcontext *const c = &context->uc_mcontext;
    const ULong all[] = {c->rax, c->rcx, c->rdx, c->rbx, c->rsp, c->rbp, c->rsi, c->rdi,
                         c->r8,  c->r9,  c->r10, c->r11, c->r12, c->r13, c->r14, c->r15};
    return all[reg];
}

static Registers *registers_in(const struct vki_ucontext *context)
{
    return (Registers *)(context->uc_mcontext.rbp - STATE_BIAS);
}

static ULong *address_of(Int word, const struct vki_ucontext *context)
{
    return state_address_of(word, registers_in(context));
}

/* The latest that is in force at the faulting instruction, or NULL. */
static const LateWrite *late_write_at(const Block *block, Int word,
                                      const struct vki_ucontext *context)
{
    for (UInt i = block->late_write_count; i-- > 0;) {
        const LateWrite *const write = &block->late_writes[i];
        if (write->word == word && write->offset <= context->uc_mcontext.rip - (Addr)block->code)
            return write;
    }
    return NULL;
}

static void restore(const Block *block, Int word, const struct vki_ucontext *context)
{
    const LateWrite *const write = late_write_at(block, word, context);
    const Char pin = state_words[word].pin;
    if (pin != NO_REGISTER)
        *address_of(word, context) = host_register(context, pin) + (write ? write->value : 0);
    else if (write && write->is_set)
        *address_of(word, context) = value_of(block, write);
    else if (!write && word == WORD_IP)
        *address_of(word, context) = block->address;
}

void recovery_show_stack_pointer(const struct vki_ucontext *context)
{
    const Block *const block = linker_block_around(context->uc_mcontext.rip);
    if (block)
        restore(block, WORD_OF(RSP), context);
}

void recovery_restore(const struct vki_ucontext *context)
{
    const Block *const block = linker_block_around(context->uc_mcontext.rip);
    if (!block)
        return;
    for (Int word = NO_WORD + 1; word < FIRST_VARIABLE + (Int)state_variable_count; word++)
        restore(block, word, context);
    routines_give_back_blocks(registers_in(context));
}
