#include "profile/table.h"

#include <string.h>

/* Open addressing. Rows that were only appended join it at the next search. */
struct TableIndex {
    uint32_t indexed; /* rows below this id are in `slots` */
    uint32_t mask;
    /* An id, with more of the key's hash in the bits above `mask`: so other rows are rarely read.
     */
    uint32_t slots[];
};

enum { FIRST_CAPACITY = 16, PREFETCH_DISTANCE = 16 };

void table_init(Table *table, size_t row_size, size_t key_size)
{
    *table = (Table){
        .rows = g_malloc0_n(FIRST_CAPACITY, row_size),
        .count = 1,
        .capacity = FIRST_CAPACITY,
        .row_size = row_size,
        .key_size = key_size,
    };
}

void table_clear(Table *table)
{
    g_free(table->rows);
    g_free(table->index);
    *table = (Table){0};
}

void table_drop_index(Table *table)
{
    g_clear_pointer(&table->index, g_free);
}

void table_copy(Table *table, const Table *source)
{
    table_clear(table);
    *table = *source;
    table->rows = g_memdup2(source->rows, (size_t)source->count * source->row_size);
    table->capacity = source->count;
    table->index = NULL;
}

static char *add_rows(Table *table, uint32_t count)
{
    if (count > table->capacity - table->count) {
        if ((uint64_t)table->capacity + count > UINT32_MAX / 2)
            g_error("a table of the profile has too many rows");
        table->capacity = MAX(2 * table->capacity, table->count + count);
        table->rows = g_realloc_n(table->rows, table->capacity, table->row_size);
    }
    table->count += count;
    return table_row(table, table->count - count);
}

void table_extend(Table *table, uint32_t count)
{
    memset(add_rows(table, count), 0, (size_t)count * table->row_size);
}

uint32_t table_append(Table *table, const void *row)
{
    memcpy(add_rows(table, 1), row, table->row_size);
    return table->count - 1;
}

static uint32_t key_word(const char *key, size_t offset)
{
    uint32_t word;
    memcpy(&word, key + offset, sizeof word);
    return word;
}

/* The index's address is the seed, so that no input can be made to collide. */
static uint64_t hash_key(const Table *table, const char *key)
{
    uint64_t hash = (uintptr_t)table->index;
    for (size_t offset = 0; offset < table->key_size; offset += sizeof(uint32_t)) {
        hash = (hash ^ key_word(key, offset)) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return hash;
}

static gboolean has_key(const Table *table, uint32_t id, const char *key)
{
    const char *row = table_row(table, id);
    for (size_t offset = 0; offset < table->key_size; offset += sizeof(uint32_t))
        if (key_word(row, offset) != key_word(key, offset))
            return FALSE;
    return TRUE;
}

/* The id of the row with the key. If there is none, the key is entered with `new_id`, unless that
 * is 0, and 0 is returned. */
static uint32_t probe(const Table *table, const char *key, uint32_t new_id)
{
    TableIndex *index = table->index;
    const uint32_t mask = index->mask;
    const uint64_t hash = hash_key(table, key);
    const uint32_t tag = hash >> 32 & ~mask;
    uint32_t slot = hash & mask;
    for (uint32_t entry; (entry = index->slots[slot]); slot = (slot + 1) & mask)
        if ((entry & ~mask) == tag && has_key(table, entry & mask, key))
            return entry & mask;
    if (new_id)
        index->slots[slot] = tag | new_id;
    return 0;
}

/* Leaves room for one more row. */
static void update_index(Table *table)
{
    if (!table->index || table->count > table->index->mask / 4 * 3) {
        const size_t size = (size_t)1
                            << g_bit_storage((size_t)table->count * 3 / 2 | FIRST_CAPACITY);
        g_free(table->index);
        table->index = g_malloc0(sizeof(TableIndex) + size * sizeof(uint32_t));
        table->index->indexed = 1;
        table->index->mask = size - 1;
    }
    TableIndex *index = table->index;
    for (; index->indexed < table->count; index->indexed++) {
        if (table->count - index->indexed > PREFETCH_DISTANCE) {
            const char *later = table_row(table, index->indexed + PREFETCH_DISTANCE);
            __builtin_prefetch(&index->slots[hash_key(table, later) & index->mask]);
        }
        probe(table, table_row(table, index->indexed), index->indexed);
    }
}

uint32_t table_find(Table *table, const void *row)
{
    update_index(table);
    return probe(table, row, 0);
}

uint32_t table_intern(Table *table, const void *row)
{
    update_index(table);
    const uint32_t id = probe(table, row, table->count);
    if (id)
        return id;
    char *added = add_rows(table, 1);
    memset(added, 0, table->row_size);
    memcpy(added, row, table->key_size);
    return table->index->indexed++;
}
