/* Reads COUNT structs, whose arrays have the lengths NAME and VALUES, in the ways that make fields
 * hard to tell apart. It prints how often it has read each field. */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

enum { HOPS = 20000, PREFIX = 12 };

struct record {
    long id;
    char name[NAME];
    int values[VALUES];
    long total;
};

static long id_reads, name_reads, value_reads, total_reads;

static size_t draw(size_t limit)
{
    static unsigned long state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return (state >> 33) % limit;
}

static void count_byte(size_t offset)
{
    offset %= sizeof(struct record);
    id_reads += offset < sizeof(long);
    name_reads += offset - offsetof(struct record, name) < NAME;
    value_reads += offset - offsetof(struct record, values) < VALUES * sizeof(int);
    total_reads += offset >= offsetof(struct record, total);
}

APART static void sweep_bytes(const volatile char *bytes, size_t size)
{
    for (size_t offset = 0; offset < size; offset++) {
        (void)bytes[offset];
        count_byte(offset);
    }
    for (long offset = (long)size - 1; offset >= 0; offset -= 7) {
        (void)bytes[offset];
        count_byte(offset);
    }
}

APART static void visit_in_order(const volatile struct record *records, size_t count)
{
    for (size_t i = 0; i < count; i++, id_reads++) {
        (void)records[i].id;
        for (int j = 0; j < VALUES; j++, value_reads++)
            (void)records[i].values[j];
    }
}

APART static void hop(const volatile struct record *records, size_t count)
{
    for (int i = 0; i < HOPS; i++, value_reads++) {
        const volatile struct record *record = &records[draw(count)];
        (void)record->values[draw(VALUES)];
        for (size_t j = draw(PREFIX); j < PREFIX; j++, name_reads++)
            (void)record->name[j];
        const int is_total = (int)draw(2);
        (void)((const volatile long *)record)[is_total * offsetof(struct record, total) / 8];
        total_reads += is_total;
        id_reads += !is_total;
    }
}

int main(void)
{
    struct record *volatile records = malloc(COUNT * sizeof(struct record));
    memset(records, 1, COUNT * sizeof(struct record));
    sweep_bytes((char *)records, COUNT * sizeof(struct record));
    visit_in_order(records, COUNT);
    hop(records, COUNT);
    printf("%ld %ld %ld %ld\n", id_reads, name_reads, value_reads, total_reads);
    free(records);
    return 0;
}
