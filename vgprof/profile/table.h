/* A growing array of rows that can also find a row by its key, which is the row's first bytes.
 *
 * It is written here because GHashTable needs an allocation for each key that is wider than a
 * pointer, which triples the memory of a tree with millions of contexts. */
#ifndef VGPROF_PROFILE_TABLE_H
#define VGPROF_PROFILE_TABLE_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct TableIndex TableIndex;

/* The rows are at[1] to at[count - 1]. at[0] is all zeros and stands for "none". Adding a row may
 * move `at`. A row's key may not change while the table has an index. */
#define TABLE(Row)                                                                                 \
    union {                                                                                        \
        Table any;                                                                                 \
        struct {                                                                                   \
            __typeof__(Row) *at;                                                                   \
            uint32_t count;                                                                        \
        };                                                                                         \
    }

typedef struct {
    void *rows;
    uint32_t count;
    uint32_t capacity;
    uint32_t row_size;
    uint32_t key_size;
    /* A key begins with the id of an earlier row, or 0. Such rows are found faster. */
    bool is_tree;
    TableIndex *index;
} Table;

/* A key is a multiple of 4 bytes long and has no padding. */
void table_init(Table *table, size_t row_size, size_t key_size);
void table_clear(Table *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Table, table_clear)

static inline void *table_row(const Table *table, uint32_t id)
{
    return (char *)table->rows + (size_t)id * table->row_size;
}

/* Adds a copy of `row`, without looking for its key, and returns its id. */
uint32_t table_append(Table *table, const void *row);

/* Makes room for `count` more rows, so that `at` does not move until they are added. */
void table_reserve(Table *table, uint32_t count);

/* Adds `count` rows of zeros. */
void table_extend(Table *table, uint32_t count);

/* The id of the row with the key of `row`, or 0. */
uint32_t table_find(Table *table, const void *row);

/* The id of the row with the key of `row`. If there is none, it is added with that key and zeros
 * for the rest. */
uint32_t table_intern(Table *table, const void *row);

/* Frees the index. The next search makes it again. */
void table_drop_index(Table *table);

/* Replaces the rows by a copy of those of `source`. */
void table_copy(Table *table, const Table *source);

#define TABLE_INIT(table, key_size) table_init(&(table).any, sizeof *(table).at, key_size)

#endif
