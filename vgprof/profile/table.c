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
 * in a list instead, which lies near the rows that were just used. For the same reason, a large
 * table looks first in a bucket that only the key's first word chooses: that word is mostly an id,
 * and ids are mostly met in their order. */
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
enum { BUCKET_SLOTS = 16, MOST_CACHED_SLOTS = 1 << 16, WIDE_ROW = 48 };
enum { NEAR_ROWS = 256, LISTED_NEAR_CHILDREN = 32 };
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

void table_reserve(Table *table, uint32_t count)
{
    if (count <= table->capacity - table->count)
        return;
    if ((uint64_t)table->capacity + count > UINT32_MAX / 2)
        g_error("a table of the profile has too many rows");
    table->capacity = MAX(2 * table->capacity, table->count + count);
    table->rows = g_realloc_n(table->rows, table->capacity, table->row_size);
    ask_for_huge_pages(table->rows);
}

static inline char *add_rows(Table *table, uint32_t count)
{
    if (G_UNLIKELY(count > table->capacity - table->count))
        table_reserve(table, count);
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

/* The functions below take the size of a key, so that each common size gets code of its own. */
#define SPECIALIZED static inline __attribute__((always_inline))

/* The index's address is the seed, so that no input can be made to collide. */
SPECIALIZED uint64_t hash_key(const Table *table, const char *key, size_t key_size)
{
    uint64_t hash = (uintptr_t)table->index;
    for (size_t offset = 0; offset < key_size; offset += sizeof(uint32_t)) {
        hash = (hash ^ key_word(key, offset)) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return hash;
}

SPECIALIZED bool has_key(const Table *table, uint32_t id, const char *key, size_t key_size)
{
    const char *row = table_row(table, id);
    uint32_t difference = 0;
    for (size_t offset = 0; offset < key_size; offset += sizeof(uint32_t))
        difference |= key_word(row, offset) ^ key_word(key, offset);
    return !difference;
}

/* The id of the row with the key. If there is none, the key is entered with `new_id`, unless that
 * is 0, and 0 is returned. */
SPECIALIZED uint32_t probe(const Table *table, const char *key, size_t key_size, uint32_t new_id)
{
    const TableIndex *index = table->index;
    const uint64_t hash = hash_key(table, key, key_size);
    const uint32_t tag = hash >> 32 & ~index->id_mask;
    const uint32_t stride = (uint32_t)hash | BUCKET_SLOTS;
    uint32_t bucket = index->mask < MOST_CACHED_SLOTS ? hash : key_word(key, 0) * BUCKET_SLOTS;
    for (bucket &= -BUCKET_SLOTS;; bucket += stride & -BUCKET_SLOTS) {
        uint32_t *slots = index->slots + (bucket & index->mask);
        for (uint32_t step = 0; step < BUCKET_SLOTS; step++) {
            uint32_t *slot = &slots[(hash + step) % BUCKET_SLOTS];
            if (!*slot) {
                if (new_id)
                    *slot = tag | new_id;
                return 0;
            }
            if ((*slot & ~index->id_mask) == tag &&
                has_key(table, *slot & index->id_mask, key, key_size))
                return *slot & index->id_mask;
        }
    }
}

/* Where the key goes if its first bucket is full. */
static void prefetch_slot(const Table *table, uint32_t id)
{
    const char *key = table_row(table, id);
    const uint32_t stride = (uint32_t)hash_key(table, key, table->key_size) | BUCKET_SLOTS;
    const uint32_t *slots = table->index->slots;
    const uint32_t first = key_word(key, 0) * BUCKET_SLOTS;
    __builtin_prefetch(&slots[first & table->index->mask]);
    __builtin_prefetch(&slots[(first + stride) & table->index->mask]);
}

static inline bool has_free_slots(const Table *table, uint32_t count)
{
    const TableIndex *index = table->index;
    return index->hashed + count <= index->mask / 4 * 3 && table->count <= index->id_mask;
}

/* Leaves room for `count` more rows in the slots. */
static void renew_slots(const Table *table, uint32_t count)
{
    TableIndex *index = table->index;
    size_t size =
        (size_t)1 << g_bit_storage((size_t)(index->hashed + count) * 3 / 2 | FIRST_CAPACITY);
    /* Reading all the rows again costs more than spare slots do, if the rows are wide. */
    if (count == 1 && size > MOST_CACHED_SLOTS && table->row_size >= WIDE_ROW && size <= 1 << 28)
        size *= 2;
    g_free(index->slots);
    index->slots = g_new0(uint32_t, size);
    ask_for_huge_pages(index->slots);
    index->mask = size - 1;
    index->id_mask = (UINT64_C(4) << g_bit_storage(table->count)) - 1;
    for (uint32_t id = 1, left = index->hashed; left && id < index->indexed; id++) {
        const uint32_t later = MIN(id + PREFETCH_DISTANCE, index->indexed - 1);
        if (size > MOST_CACHED_SLOTS &&
            (!index->links || index->links[later].next_sibling == IS_HASHED))
            prefetch_slot(table, later);
        if (!index->links || index->links[id].next_sibling == IS_HASHED)
            left -= !probe(table, table_row(table, id), table->key_size, id);
    }
}

/* A list of rows that lie close together is quick to search even if it is long. Once this is false
 * for a parent it stays so, and until then none of its children is in the slots. */
static inline bool has_room_in_list(const TableIndex *index, uint32_t parent, uint32_t listed)
{
    return listed < (index->indexed - parent < NEAR_ROWS ? LISTED_NEAR_CHILDREN : LISTED_CHILDREN);
}

/* Like probe, but looks in the parent's list first. `new_id` is 0 or the first row not indexed. */
SPECIALIZED uint32_t search(const Table *table, const char *key, size_t key_size, uint32_t new_id)
{
    TableIndex *index = table->index;
    Links *links = index->links;
    if (links) {
        const uint32_t parent = key_word(key, 0);
        uint32_t listed = 0;
        links[index->indexed] = (Links){0};
        for (uint32_t id = links[parent].first_child; id; id = links[id].next_sibling, listed++)
            if (has_key(table, id, key, key_size))
                return id;
        if (has_room_in_list(index, parent, listed)) {
            if (new_id) {
                links[new_id].next_sibling = links[parent].first_child;
                links[parent].first_child = new_id;
            }
            return 0;
        }
    }
    if (G_UNLIKELY(!has_free_slots(table, 1)))
        renew_slots(table, 1);
    const uint32_t id = probe(table, key, key_size, new_id);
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
        table->index->link_capacity = table->is_tree ? 0 : UINT32_MAX;
    }
    TableIndex *index = table->index;
    if (index->link_capacity <= table->count) {
        const bool is_new = !index->links;
        index->link_capacity = MAX(2 * table->count, table->capacity);
        index->links = g_renew(Links, index->links, index->link_capacity);
        ask_for_huge_pages(index->links);
        if (is_new)
            index->links[0] = (Links){0};
    }
    if (!table->is_tree && !has_free_slots(table, table->count - index->indexed + 1))
        renew_slots(table, table->count - index->indexed + 1);
    for (; index->indexed < table->count; index->indexed++) {
        if (!table->is_tree && table->count - index->indexed > PREFETCH_DISTANCE)
            prefetch_slot(table, index->indexed + PREFETCH_DISTANCE);
        search(table, table_row(table, index->indexed), table->key_size, index->indexed);
    }
}

SPECIALIZED uint32_t look_up(Table *table, const char *key, size_t key_size, bool adds)
{
    const TableIndex *index = table->index;
    if (G_UNLIKELY(!index || index->indexed < table->count || index->link_capacity <= table->count))
        update_index(table);
    const uint32_t id = search(table, key, key_size, adds ? table->count : 0);
    if (id || !adds)
        return id;
    char *added = add_rows(table, 1);
    memcpy(added, key, key_size);
    if (table->row_size - key_size == sizeof(uint64_t))
        memset(added + key_size, 0, sizeof(uint64_t));
    else
        memset(added + key_size, 0, table->row_size - key_size);
    return table->index->indexed++;
}

static uint32_t look_up_any(Table *table, const char *key, bool adds)
{
    switch (table->key_size) {
    case 1 * sizeof(uint32_t):
        return look_up(table, key, 1 * sizeof(uint32_t), adds);
    case 2 * sizeof(uint32_t):
        return look_up(table, key, 2 * sizeof(uint32_t), adds);
    case 3 * sizeof(uint32_t):
        return look_up(table, key, 3 * sizeof(uint32_t), adds);
    case 4 * sizeof(uint32_t):
        return look_up(table, key, 4 * sizeof(uint32_t), adds);
    default:
        return look_up(table, key, table->key_size, adds);
    }
}

uint32_t table_find(Table *table, const void *row)
{
    return look_up_any(table, row, false);
}

uint32_t table_intern(Table *table, const void *row)
{
    return look_up_any(table, row, true);
}
