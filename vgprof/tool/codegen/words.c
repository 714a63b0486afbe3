#include "tool/codegen/words.h"

#include <pub_tool_libcbase.h>

static Value *contents[FIRST_SPILL];
static Value *last_puts[FIRST_SPILL];
static Short touched[VALUE_LIMIT];
static UInt touched_count;
static Value *last_exposure;

void words_clear(void)
{
    while (touched_count) {
        const Int word = touched[--touched_count];
        contents[word] = last_puts[word] = NULL;
    }
    last_exposure = values.items;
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

/* VEX clears a vector register and then loads its lowest lane. A fault in between would find the
 * register untouched on a processor, so the first write can go. */
void words_put(Int word, Value *value)
{
    Value *const earlier = last_puts[word];
    if (is_vector(word) && contents[word] == value)
        return;
    if (is_vector(word) && earlier >= values.first_of_instruction && earlier >= last_exposure)
        earlier->op = OP_NOTHING;
    value->is_kept = True;
    note(word, value);
    last_puts[word] = value_new(OP_PUT, 8, 0, value, NULL);
    last_puts[word]->number = word;
}

void words_kill(Int word, Value *value)
{
    note(word, value);
    value_new(OP_KILL, 8, 0, NULL, NULL)->number = word;
}

void words_postpone(Int first, Int last)
{
    Value *const end = values.end;
    for (Value *write = VG_MAX(values.first_of_instruction, last_exposure); write < end; write++) {
        if ((write->op != OP_PUT && write->op != OP_KILL) || write->number < first || write->number > last)
            continue;
        value_new(write->op, 8, 0, write->a, NULL)->number = write->number;
        write->op = OP_NOTHING;
    }
}

void words_forget(Int word)
{
    contents[word] = NULL;
}

void words_expose(void)
{
    last_exposure = values.end;
}
