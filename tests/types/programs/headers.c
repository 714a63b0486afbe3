// Sizes that fit both an array and a header with a payload, and types in branches. The comments are
// as in typed.cpp.
// clang-format off
#include <stddef.h>
#include <stdint.h>

#include "probe.h"

volatile size_t one = 1, four = 4;
FRAME void use(const void *pointer)
{
    KEEP(pointer);
}

typedef struct Chunk { struct Chunk *next; size_t used; } Chunk;
typedef struct { int rows, columns; double *cells; } Matrix;
typedef struct { double value; int tag; } Slot;
typedef struct { void *next; long hash; char *contents; void *owner; } Text;

FRAME void headers(size_t count)
{
    Chunk *chunk = malloc(sizeof *chunk + count); // is: Chunk + data
    use(chunk);
    Matrix *matrix = malloc(sizeof *matrix + count * sizeof(double)); // is: Matrix + data
    matrix->cells = (double *)(matrix + 1);
    use(matrix);
    Chunk *fixed = malloc(sizeof *fixed + 4096); // may be: Chunk + data
    use(fixed);
    Chunk *of_slots = malloc(sizeof *of_slots + count * sizeof(Slot)); // may be: Chunk + data
    use(of_slots);
    use(chunk), use(matrix), use(fixed), use(of_slots);
}

FRAME void overlaid(size_t length)
{
    Text *text = malloc(offsetof(Text, contents) + length); // is: Text + data
    text->hash = length;
    use(text), use(text);
}

typedef struct { Slot *slots; size_t capacity; } Stack;
typedef struct { long a, b, c; } Triple;

FRAME void arrays(Stack *stack, size_t count)
{
    double *single = malloc(one * sizeof *single); // is: double[]
    Slot *slot = calloc(one, sizeof *slot); // is: Slot[]
    Triple *triples = malloc(count * sizeof *triples); // is: Triple[]
    Triple *constant = calloc(5, sizeof *constant); // is: Triple[]
    use(single), use(slot), use(triples), use(constant);
    Triple *indexed = malloc(7 * sizeof *indexed); // is: Triple[]
    indexed[four].b = 1;
    use(indexed), use(single), use(slot), use(triples), use(constant), use(indexed);
    stack->slots = malloc(32 * sizeof(Slot)); // is: Slot[]
    stack->capacity = 32;
    use(stack);
    stack->slots = realloc(stack->slots, (count + 1) * sizeof(Slot)); // is: Slot[]
}

FRAME void table_with_its_rows(size_t count)
{
    double **rows = malloc(count * sizeof *rows + count * count * sizeof **rows); // may be: double*[] + data
    for (size_t i = 0; i < count; i++)
        rows[i] = (double *)(rows + count) + i * count;
    use(rows), use(rows);
}

FRAME void slots_after_a_count(size_t count)
{
    char *memory = malloc(sizeof count + count * sizeof(Triple)); // is: data + Triple[]
    Triple *triples = (Triple *)(memory + sizeof count);
    use(memory), use(triples), use(triples);
}

typedef struct { int kind, pad; } Event;
typedef struct { int kind, pad; long key; } KeyEvent;
typedef struct { int kind, pad; int x, y; long time; } MouseEvent;

FRAME Event *new_event(int is_key)
{
    Event *event = malloc(is_key ? sizeof(KeyEvent) : sizeof(MouseEvent)); // may be: Event + data; KeyEvent; MouseEvent
    event->kind = is_key;
    return event;
}

// A table that makes entries of any struct that starts with a name.
typedef struct { const char *name; } Named;
typedef struct { const char *name; char *text; long length, flags; } Entity;
typedef struct { const char *name; void *binding; } Prefix;
Named *table[8];
int table_size;

FRAME void *counted_malloc(size_t size)
{
    size_t *header = malloc(sizeof *header + size); // is: Entity; Prefix
    *header = size;
    return header + 1;
}

FRAME Named *add_entry(const char *name, size_t size)
{
    table[table_size] = counted_malloc(size);
    table[table_size]->name = name;
    return table[table_size++];
}

static inline __attribute__((always_inline)) void *inlined_malloc(size_t size)
{
    size_t *header = malloc(sizeof *header + size); // may be: Triple
    *header = size;
    return header + 1;
}

FRAME char *get_memory(size_t size)
{
    return malloc(size); // may be: Triple
}

typedef struct Page { struct Page *next; size_t size; } Page;
Page *pages;

FRAME void *from_new_page(size_t size)
{
    Page *page = malloc(sizeof *page + 40 * size); // is: Page + data
    page->next = pages;
    pages = page;
    return page + 1;
}

FRAME void wrappers(void)
{
    Entity *entity = (Entity *)add_entry("entity", sizeof *entity);
    Prefix *prefix = (Prefix *)add_entry("prefix", sizeof *prefix);
    Triple *inlined = inlined_malloc(sizeof *inlined);
    Triple *cast = (Triple *)get_memory(sizeof *cast);
    Triple *pooled = from_new_page(sizeof *pooled);
    use(get_memory(sizeof(Triple)));
    use(entity), use(prefix), use(inlined), use(cast), use(pooled);
    use(entity), use(prefix), use(inlined), use(cast), use(pooled);
}

// Strings with a header that suits their length. No short one is a Medium, whatever its size.
typedef struct __attribute__((packed)) { uint16_t length, room; char kind, text[]; } Medium;
typedef struct __attribute__((packed)) { uint32_t length, room; char kind; } Large;

FRAME char *new_string(size_t length)
{
    const size_t header = length < 32 ? 1 : length < 65536 ? sizeof(Medium) : sizeof(Large);
    char *text = (char *)malloc(header + length + 1) + header; // may be: data + char[]; Medium
    if (length >= 65536) {
        Large *large = (Large *)text - 1;
        use(large), large->length = length;
    } else if (length >= 32) {
        Medium *medium = (Medium *)text - 1;
        use(medium), medium->length = length;
    }
    text[length] = 0;
    return text;
}

FRAME void one_branch_never_runs(int is_slot)
{
    void *memory = malloc(16); // is: Slot
    use(memory);
    if (is_slot) {
        Slot *slot = memory;
        slot->tag = one, use(&slot->tag), slot->value = one;
    } else {
        Matrix *matrix = memory;
        matrix->columns = one, use(&matrix->cells), matrix->rows = one;
    }
}

typedef struct {
    union { Slot *pointer; ptrdiff_t offset; } stack;
    union { Slot *slot; Triple *triple; } item;
    union { int *numbers; char *text; } either;
    union { long *numbers; Triple *triples; } row;
} Thread;

FRAME void unions(Thread *thread, size_t count)
{
    thread->stack.pointer = malloc(count * sizeof(Slot)); // is: Slot[]
    thread->item.triple = malloc(sizeof(Triple)); // is: Triple
    thread->either.text = malloc(32); // may be: char[]
    thread->row.numbers = calloc(count + 1, sizeof(long)); // is: long[]
    use(thread);
}

typedef struct { const char *key; } Keyed;
typedef struct { const char *key; long depth; } Space;
typedef struct { const char *key; long flags; Space *space; } Attribute;

FRAME Keyed *new_keyed(size_t size)
{
    Keyed *keyed = malloc(size); // is: Attribute; Space
    keyed->key = NULL;
    return keyed;
}

FRAME void field_of_a_cast_header(void)
{
    Attribute *attribute = (Attribute *)new_keyed(sizeof(Attribute));
    attribute->space = (Space *)new_keyed(sizeof(Space));
    use(attribute);
}

FRAME int resize(void **items, size_t size)
{
    void *larger = realloc(*items, size); // is: Triple[]
    if (larger)
        *items = larger;
    return larger != NULL;
}

typedef struct { long count; Triple *items; } Triples;

FRAME void through_a_parameter(Triples *triples, size_t count)
{
    triples->count = resize((void **)&triples->items, count * sizeof(Triple));
}

void *volatile sink;

static inline __attribute__((always_inline)) void *new_matrix(void)
{
    Matrix *matrix = calloc(1, sizeof *matrix); // is: Matrix
    return matrix;
}

static inline __attribute__((always_inline)) void *at_least_a_byte(size_t size)
{
    return malloc(size ? size : 1); // is: Triple[]
}

FRAME void through_an_inlined_choice(size_t count)
{
    Triple *triples = at_least_a_byte(count * sizeof *triples);
    use(triples), use(triples);
}

int main(void)
{
    headers(16 * four), headers(32 * four);
    for (size_t length = one; length < 40; length++)
        overlaid(length);
    Stack stack;
    arrays(&stack, four);
    table_with_its_rows(four);
    slots_after_a_count(four);
    use(new_event(one)), use(new_event(!one));
    wrappers();
    use(new_string(3 * one)), use(new_string(7 * one)), use(new_string(40 * one));
    one_branch_never_runs(one);
    through_a_parameter(&(Triples){0}, four);
    sink = new_matrix();
    Thread thread;
    unions(&thread, four);
    field_of_a_cast_header();
    through_an_inlined_choice(four);
}
