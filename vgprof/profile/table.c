#include "config.h"

#include "profile/table.h"

#include <malloc.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* In a tree, where a row's first children are. */
typedef struct {
    uint32_t first_child;
    uint32_t next_sibling; /* or IS_HASHED */
} Links;

/* Open addressing. Rows that were only appended join it at the next search.
 *
 * A search of a large hash table is a cache miss, so in a tree the first children of each row are
 * in a list instead, which lies near the rows that were just used. */
struct TableIndex {
    uint32_t indexed; /* rows below this id are in `slots` or in a list */
    uint32_t hashed;  /* how many are in `slots` */
    uint32_t mask;
    uint32_t id_mask;
    /* An id, with more of the key's hash above `id_mask`, so that other rows are rarely read. */
    uint32_t *slots;
    Links *links; /* by row, in a tree */
    uint32_t link_capacity;
};

enum { FIRST_CAPACITY = 16, PREFETCH_DISTANCE = 16, LISTED_CHILDREN = 4, HUGE_PAGE_SIZE = 1 << 21 };
#define IS_HASHED UINT32_MAX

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
    table_drop_index(table);
    *table = (Table){0};
}

void table_drop_index(Table *table)
{
    if (!table->index)
        return;
    g_free(table->index->slots);
    g_free(table->index->links);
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

/* With small pages, most of the time for a large table goes to page faults and misses of the TLB.
 * The advice covers the block's first and last page too, since realloc can move a mapping without
 * copying only while it is in one piece. */
static void ask_for_huge_pages(void *block)
{
    const size_t size = malloc_usable_size(block);
    if (size < HUGE_PAGE_SIZE)
        return;
    const size_t offset = (uintptr_t)block % getpagesize();
    madvise((char *)block - offset, offset + size, MADV_HUGEPAGE);
}

static char *add_rows(Table *table, uint32_t count)
{
    if (count > table->capacity - table->count) {
        if ((uint64_t)table->capacity + count > UINT32_MAX / 2)
            g_error("a table of the profile has too many rows");
        table->capacity = MAX(2 * table->capacity, table->count + count);
        table->rows = g_realloc_n(table->rows, table->capacity, table->row_size);
        ask_for_huge_pages(table->rows);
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
    const uint64_t hash = hash_key(table, key);
    const uint32_t tag = hash >> 32 & ~index->id_mask;
    uint32_t slot = hash & index->mask;
    for (uint32_t entry; (entry = index->slots[slot]); slot = (slot + 1) & index->mask)
        if ((entry & ~index->id_mask) == tag && has_key(table, entry & index->id_mask, key))
            return entry & index->id_mask;
    if (new_id)
        index->slots[slot] = tag | new_id;
    return 0;
}

static void prefetch_slot(const Table *table, uint32_t id)
{
    const TableIndex *index = table->index;
    __builtin_prefetch(&index->slots[hash_key(table, table_row(table, id)) & index->mask]);
}

/* Leaves room for `count` more rows in the slots. */
static void reserve_slots(const Table *table, uint32_t count)
{
    TableIndex *index = table->index;
    if (index->hashed + count <= index->mask / 4 * 3 && table->count <= index->id_mask)
        return;
    const size_t size =
        (size_t)1 << g_bit_storage((size_t)(index->hashed + count) * 3 / 2 | FIRST_CAPACITY);
    g_free(index->slots);
    index->slots = g_new0(uint32_t, size);
    ask_for_huge_pages(index->slots);
    index->mask = size - 1;
    index->id_mask = (UINT64_C(2) << g_bit_storage(table->count)) - 1;
    for (uint32_t id = 1; id < index->indexed; id++) {
        const uint32_t later = MIN(id + PREFETCH_DISTANCE, index->indexed - 1);
        if (!index->links || index->links[later].next_sibling == IS_HASHED)
            prefetch_slot(table, later);
        if (!index->links || index->links[id].next_sibling == IS_HASHED)
            probe(table, table_row(table, id), id);
    }
}

/* Like probe, but looks in the parent's list first. `new_id` is 0 or the first row not indexed. */
static uint32_t search(const Table *table, const char *key, uint32_t new_id)
{
    TableIndex *index = table->index;
    Links *links = index->links;
    if (links) {
        const uint32_t parent = key_word(key, 0);
        uint32_t listed = 0;
        for (uint32_t id = links[parent].first_child; id; id = links[id].next_sibling, listed++)
            if (has_key(table, id, key))
                return id;
        if (listed < LISTED_CHILDREN) {
            if (new_id) {
                links[new_id].next_sibling = links[parent].first_child;
                links[parent].first_child = new_id;
            }
            return 0;
        }
    }
    reserve_slots(table, 1);
    const uint32_t id = probe(table, key, new_id);
    index->hashed += new_id && !id;
    if (links && new_id && !id)
        links[new_id].next_sibling = IS_HASHED;
    return id;
}

/* Indexes the rows that were only appended, and leaves room for one more. */
static void update_index(Table *table)
{
    if (!table->index) {
        table->index = g_new0(TableIndex, 1);
        table->index->indexed = 1;
    }
    TableIndex *index = table->index;
    if (table->is_tree && index->link_capacity <= table->count) {
        const bool is_new = !index->links;
        index->link_capacity = 2 * table->count;
        index->links = g_renew(Links, index->links, index->link_capacity);
        if (is_new)
            index->links[0] = (Links){0};
    }
    if (!table->is_tree)
        reserve_slots(table, table->count - index->indexed + 1);
    for (; index->indexed < table->count; index->indexed++) {
        if (table->is_tree)
            index->links[index->indexed] = (Links){0};
        else if (table->count - index->indexed > PREFETCH_DISTANCE)
            prefetch_slot(table, index->indexed + PREFETCH_DISTANCE);
        search(table, table_row(table, index->indexed), index->indexed);
    }
    if (table->is_tree)
        index->links[table->count] = (Links){0};
}

uint32_t table_find(Table *table, const void *row)
{
    update_index(table);
    return search(table, row, 0);
}

uint32_t table_intern(Table *table, const void *row)
{
    update_index(table);
    const uint32_t id = search(table, row, table->count);
    if (id)
        return id;
    char *added = add_rows(table, 1);
    memset(added, 0, table->row_size);
    memcpy(added, row, table->key_size);
    return table->index->indexed++;
}
