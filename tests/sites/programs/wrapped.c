/* Each t_ function asks for blocks through one kind of wrapper, or through something that only
 * looks like one. FORM may be INLINED or CLONED. */
#include <stdint.h>
#include <stdio.h>

#include "probe.h"

/* The compiler may build the arguments into such a function. */
#define CLONED static __attribute__((noinline))

#ifndef FORM
#define FORM FRAME
#endif

typedef struct Node {
    struct Node *next;
    char *name;
    long value;
} Node;

typedef struct Header {
    struct Header *next;
    size_t size;
} Header;

Node *volatile last_node;

#define USE(expression)                                                                            \
    do {                                                                                           \
        Node *const node = (expression);                                                           \
        node->value = 1;                                                                           \
        last_node = node;                                                                          \
    } while (0)

/* ---- Wrappers ---- */

FORM void *checked(size_t size)
{
    void *const block = malloc(size ? size : 1);
    REQUIRE(block);
    return block;
}

FORM void *cleared(int count, int each)
{
    return memset(checked((size_t)count * each), 0, (size_t)count * each);
}

FORM void *passed_on(const char *purpose, size_t size)
{
    KEEP(purpose);
    return malloc(size);
}

FRAME void *resize_or_free(void *state, void *block, size_t size)
{
    KEEP(state);
    if (size)
        return realloc(block, size);
    free(block);
    return NULL;
}

void *(*volatile hook)(void *, void *, size_t) = resize_or_free;

FORM void *hooked(size_t size)
{
    void *const block = hook(NULL, NULL, size);
    REQUIRE(block);
    return block;
}

FORM void unhooked(void *block)
{
    hook(NULL, block, 0);
}

size_t bytes_in_use;

FORM void *counted(size_t size)
{
    Header *const header = malloc(sizeof *header + size);
    header->size = size;
    bytes_in_use += size;
    return header + 1;
}

FORM void counted_free(void *block)
{
    Header *const header = (Header *)block - 1;
    bytes_in_use -= header->size;
    free(header);
}

Header *all_blocks;

FRAME void *listed(size_t size)
{
    Header *const header = malloc(sizeof *header + size);
    header->next = all_blocks;
    all_blocks = header;
    return header + 1;
}

FRAME void *aligned(size_t size)
{
    void *const block = malloc(size + 72);
    void **const start = (void **)(((uintptr_t)block + 72) & ~(uintptr_t)63);
    start[-1] = block;
    return start;
}

FRAME void unaligned(void *block)
{
    free(((void **)block)[-1]);
}

FORM void *grown(void *block, size_t count, size_t each)
{
    void *const moved = realloc(block, count * each);
    REQUIRE(moved);
    return moved;
}

FORM int stored(void **block, size_t size)
{
    return posix_memalign(block, 16, size);
}

FORM void *fetched(size_t size)
{
    void *block = NULL;
    return stored(&block, size) == 0 ? block : NULL;
}

FORM char *xstrdup(const char *text)
{
    char *const copy = strdup(text);
    REQUIRE(copy);
    return copy;
}

FRAME char *copied(const char *text)
{
    const size_t size = strlen(text) + 1;
    return memcpy(checked(size), text, size);
}

FORM Header *any_object(size_t size)
{
    Header *const header = hooked(size);
    header->next = NULL;
    return header;
}

FORM char *xstrndup(const char *text, size_t length)
{
    char *const copy = strndup(text, length);
    REQUIRE(copy);
    return copy;
}

typedef struct {
    Header **entries;
    size_t used;
} Table;

FRAME Header *new_entry(Table *table, size_t size)
{
    const size_t index = table->used++;
    table->entries[index] = malloc(size);
    KEEP(table);
    return table->entries[index];
}

FORM void released(void *block)
{
    free(block);
}

/* ---- Sites ---- */

FORM Node *new_node(void)
{
    return checked(sizeof(Node));
}

FORM void *new_handle(size_t value)
{
    Node *const node = malloc(sizeof *node);
    node->value = (long)value;
    return node;
}

FORM Node *new_nodes(size_t count)
{
    return calloc(count, sizeof(Node));
}

FORM char *joined(const char *left, const char *right)
{
    char *const both = checked(strlen(left) + strlen(right) + 1);
    sprintf(both, "%s%s", left, right);
    return both;
}

FRAME Node *renamed(Node *node, size_t size)
{
    node->name = malloc(size);
    KEEP(node);
    return node->next;
}

typedef struct {
    char *bytes;
    size_t used;
} Buffer;

FORM void *appended(Buffer *buffer, size_t size)
{
    buffer->bytes = realloc(buffer->bytes, buffer->used + size);
    KEEP(buffer);
    return buffer->bytes + buffer->used;
}

FRAME void *from_chunk(Buffer *pool, size_t size)
{
    char *const chunk = malloc(size > 4096 ? size : 4096);
    pool->bytes = chunk;
    pool->used = size;
    return chunk;
}

FRAME void *run_job(void *job)
{
    free(job);
    return malloc(33);
}

FORM void destroy(void *item)
{
    Node *const node = item;
    free(node->name);
    free(node);
}

/* ---- Their callers ---- */

Buffer buffer;
Table table = {(Header *[1]){0}, 0};

#define CASE(name, body)                                                                           \
    FRAME void name(void)                                                                          \
    {                                                                                              \
        CALL(body);                                                                                \
    }

const char *volatile text = "twelve chars";

CASE(t_checked, USE(checked(sizeof(Node))); released(last_node))
CASE(t_layers, USE(cleared(1, sizeof(Node))))
CASE(t_tail_call, USE(passed_on("test", sizeof(Node))))
CASE(t_pointer, USE(hooked(sizeof(Node))); unhooked(last_node))
CASE(t_header, USE(counted(sizeof(Node))); counted_free(last_node))
CASE(t_listed, USE(listed(sizeof(Node))))
CASE(t_aligned, USE(aligned(sizeof(Node))); unaligned(last_node))
CASE(t_realloc, USE(grown(NULL, 1, sizeof(Node))))
CASE(t_stored, USE(fetched(sizeof(Node))))
CASE(t_strdup, KEEP(xstrdup(text)))
CASE(t_strndup, KEEP(xstrndup(text, 5)))
CASE(t_entry, KEEP(new_entry(&table, 40)))
CASE(t_copied, KEEP(copied(text)))
CASE(t_any_object, KEEP(any_object(40)))

CASE(t_sites, USE(new_node()); last_node->name = NULL; destroy(last_node); KEEP(new_handle(5));
     KEEP(new_nodes(3)); KEEP(joined(text, text)); KEEP(appended(&buffer, 9));
     KEEP(from_chunk(&buffer, 9)); KEEP(run_job(NULL)); KEEP(renamed(&(Node){0}, 9)))

int main(void)
{
    void (*const cases[])(void) = {t_checked, t_layers,  t_tail_call,  t_pointer, t_header,
                                   t_listed,  t_aligned, t_realloc,    t_stored,  t_strdup,
                                   t_copied,  t_sites,   t_any_object, t_strndup, t_entry};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        cases[i]();
    return 0;
}
