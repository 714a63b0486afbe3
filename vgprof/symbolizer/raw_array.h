/* The entries of all of a raw record's "many" chunks of one kind. They stay where they are in the
 * file, and take memory only while they are read. */
#ifndef VGPROF_SYMBOLIZER_RAW_ARRAY_H
#define VGPROF_SYMBOLIZER_RAW_ARRAY_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* All zeros is an empty array. */
typedef struct {
    GArray *spans; /* NULL if there are no entries */
    uint32_t count;
    uint32_t entry_size;
    bool is_mapped;
} RawArray;

/* Adds a chunk's entries. Says no if `size` is not a whole number of them, or there are too many.
 * `is_mapped` tells that the bytes are a file's, so that their pages can be dropped. */
bool raw_array_add(RawArray *array, size_t entry_size, const char *bytes, size_t size,
                   bool is_mapped);
void raw_array_clear(RawArray *array);

/* Entries are numbered from 1 to `count`. */
const void *raw_entry(const RawArray *array, uint32_t number);

/* Gives the memory that reading entries has taken back to the system. They can still be read. */
void raw_release(const RawArray *array);
/* The same for any part of a mapped file. */
void raw_release_bytes(const void *start, size_t size);

/* Goes through an array, giving the memory behind it back to the system. */
typedef struct {
    const RawArray *array;
    uint32_t number; /* of the entry last returned */
    uint32_t span;
    const char *next;
    const char *end;
    const char *unreleased; /* the first byte passed that is still in memory, or NULL */
} RawCursor;

/* For raw_next. Returns false at the end. */
bool raw_enter_next_span(RawCursor *cursor);

/* The next entry, or NULL. A cursor starts as {.array = array}. */
static inline const void *raw_next(RawCursor *cursor)
{
    if (cursor->next == cursor->end && !raw_enter_next_span(cursor))
        return NULL;
    const char *entry = cursor->next;
    cursor->number++;
    cursor->next += cursor->array->entry_size;
    return entry;
}

#endif
