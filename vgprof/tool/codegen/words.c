#include "tool/codegen/words.h"

static Value *contents[FIRST_SPILL];
static Short touched[VALUE_LIMIT];
static UInt touched_count;
/* The first write that words_follow_access may move, if it is of this instruction. */
static Value *first_unseen;

void words_clear(void)
{
    while (touched_count) {
        const Int word = touched[--touched_count];
        contents[word] = NULL;
    }
    first_unseen = NULL;
}

static void note(Int word, Value *value)
{
    if (!contents[word] && touched_count < VALUE_LIMIT)
        touched[touched_count++] = (Short)word;
    contents[word] = value;
}

static Bool is_vector(Int word)
{
    return word >= FIRST_VECTOR_WORD && word < VECTOR_WORDS_END;
}

Value *words_get(Int word)
{
    if (!contents[word]) {
        note(word, value_new(OP_INITIAL, is_vector(word) ? VECTOR_SIZE : 8, 0, NULL, NULL));
        contents[word]->number = word;
    }
    return contents[word];
}

static void add_write(Op op, Int word, Value *value)
{
    Value *const write = value_new(op, 8, 0, value, NULL);
    write->number = word;
    if (first_unseen < values.first_of_instruction && word != WORD_IP && word < FIRST_VARIABLE)
        first_unseen = write;
}

void words_put(Int word, Value *value)
{
    if (is_vector(word) && contents[word] == value)
        return;
    value->is_kept = True;
    note(word, value);
    add_write(OP_PUT, word, value);
}

void words_put_again(Int word, Value *value)
{
    add_write(OP_PUT, word, value);
}

void words_kill(Int word, Value *value)
{
    note(word, value);
    add_write(OP_KILL, word, NULL);
}

void words_follow_access(void)
{
    Value *write = first_unseen;
    first_unseen = NULL;
    for (const Value *const end = values.end; write >= values.first_of_instruction && write < end;
         write++) {
        const Int word = (Int)write->number;
        if ((write->op == OP_PUT || write->op == OP_KILL) && word != WORD_OF(RSP) &&
            word != WORD_IP && word < FIRST_VARIABLE) {
            add_write(write->op, word, write->a);
            write->op = OP_NOTHING;
        }
    }
}

void words_forget(Int word)
{
    contents[word] = NULL;
}

void words_expose(void)
{
    first_unseen = NULL;
}
