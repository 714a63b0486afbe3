#include "config.h"

#include "symbolizer/raw_array.h"

#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    const char *start;
    uint32_t before; /* how many entries the earlier spans have */
    uint32_t count;
} Span;

/* Long chunks are cut up, so that a cursor keeps little of the file in memory. */
enum { SPAN_LIMIT = 1 << 15, ENTRY_LIMIT = 1 << 30 };

/* Less memory than this is not worth a system call, and the faults that bring it back. */
enum { LEAST_RELEASE = 2 << 20 };

bool raw_array_add(RawArray *array, size_t entry_size, const char *bytes, size_t size,
                   bool is_mapped)
{
    if (size % entry_size || size / entry_size > ENTRY_LIMIT - array->count)
        return false;
    if (!array->spans)
        *array = (RawArray){g_array_new(FALSE, FALSE, sizeof(Span)), 0, entry_size, is_mapped};
    for (size_t left = size / entry_size; left;) {
        const Span span = {bytes, array->count, MIN(left, SPAN_LIMIT)};
        g_array_append_val(array->spans, span);
        array->count += span.count;
        bytes += span.count * entry_size;
        left -= span.count;
    }
    return true;
}

void raw_array_clear(RawArray *array)
{
    g_clear_pointer(&array->spans, g_array_unref);
}

static const Span *get_span(const RawArray *array, uint32_t index)
{
    return &g_array_index(array->spans, Span, index);
}

static const char *find_end(const RawArray *array, const Span *span)
{
    return span->start + (size_t)span->count * array->entry_size;
}

const void *raw_entry(const RawArray *array, uint32_t number)
{
    const Span *span = get_span(array, 0);
    for (uint32_t left = array->spans->len; left > 1; left -= left / 2)
        span += span[left / 2].before < number ? left / 2 : 0;
    return span->start + (size_t)(number - 1 - span->before) * array->entry_size;
}

void raw_release_bytes(const void *start, size_t size)
{
    const size_t into_page = (uintptr_t)start % getpagesize();
    madvise((char *)start - into_page, into_page + size, MADV_DONTNEED);
}

/* Tells whether it was worth doing. */
static bool release_range(const RawArray *array, const char *start, const char *end)
{
    const bool is_worthwhile = array->is_mapped && end - start >= LEAST_RELEASE;
    if (is_worthwhile)
        raw_release_bytes(start, end - start);
    return is_worthwhile;
}

void raw_release(const RawArray *array)
{
    if (array->count)
        release_range(array, get_span(array, 0)->start,
                      find_end(array, get_span(array, array->spans->len - 1)));
}

bool raw_enter_next_span(RawCursor *cursor)
{
    const RawArray *array = cursor->array;
    if (cursor->unreleased && release_range(array, cursor->unreleased, cursor->end))
        cursor->unreleased = NULL;
    if (cursor->number == array->count)
        return false;
    const Span *span = get_span(array, cursor->span++);
    cursor->next = span->start;
    cursor->end = find_end(array, span);
    if (!cursor->unreleased)
        cursor->unreleased = span->start;
    return true;
}
