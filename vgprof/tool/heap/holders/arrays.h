/* The containers that a graph of millions of blocks is made of. */
#ifndef VGPROF_TOOL_HOLDERS_ARRAYS_H
#define VGPROF_TOOL_HOLDERS_ARRAYS_H

#include "tool/base/vector.h"

/* Zeros that take no memory until they are written, and go back to the system when freed. */
void *array_new(SizeT count, SizeT item_size);
void array_free(void *array); /* may be NULL */

#define ARRAY_NEW(Type, count) ((Type *)array_new(count, sizeof(Type)))

/* Frees the items, and leaves the vector empty. */
void vector_release(Vector *vector);

typedef struct {
    UInt parts[3];
} Key;

/* Gives each key a number. All zeros is an empty table. */
typedef struct {
    struct KeySlot *slots;
    UInt capacity;
    UInt count;
} KeyTable;

/* The number of a key, or 0. */
UInt key_table_find(const KeyTable *table, Key key);

/* Adds a key that the table lacks, with a number other than 0. */
void key_table_add(KeyTable *table, Key key, UInt number);

void key_table_release(KeyTable *table);

#endif
