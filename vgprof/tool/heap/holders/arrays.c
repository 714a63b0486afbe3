#include "tool/heap/holders/arrays.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_vki.h>

#include "tool/base/hash.h"
#include "tool/core/memory.h"

/* An array follows its size. Small ones do without system calls. */
enum { HEADER_SIZE = 16, LEAST_MAPPED = 1 << 16, LEAST_SLOTS = 256 };

void *array_new(SizeT count, SizeT item_size)
{
    const SizeT size = HEADER_SIZE + count * item_size;
    SizeT *const header =
        size < LEAST_MAPPED ? VG_(calloc)("vgprof.holders", 1, size) : core_map_pages(size);
    *header = size;
    return (UChar *)header + HEADER_SIZE;
}

void array_free(void *array)
{
    if (!array)
        return;
    SizeT *const header = (SizeT *)((UChar *)array - HEADER_SIZE);
    if (*header < LEAST_MAPPED)
        VG_(free)(header);
    else
        VG_(am_munmap_valgrind)((Addr)header, VG_PGROUNDUP(*header));
}

void vector_release(Vector *vector)
{
    VG_(free)(vector->items);
    *vector = (Vector){0};
}

typedef struct KeySlot {
    Key key;
    UInt number;
} KeySlot;

static KeySlot *slot_for(const KeyTable *table, Key key)
{
    const UInt *const parts = key.parts;
    const ULong mixed = (((ULong)parts[0] << 32 | parts[1]) + parts[2] * 0x85EBCA6BC2B2AE35ULL);
    for (UInt index = hash_word(mixed ^ mixed >> 32) >> 32;; index++) {
        KeySlot *const slot = &table->slots[index & (table->capacity - 1)];
        const UInt *const held = slot->key.parts;
        if (!slot->number || (held[0] == parts[0] && held[1] == parts[1] && held[2] == parts[2]))
            return slot;
    }
}

UInt key_table_find(const KeyTable *table, Key key)
{
    return table->count ? slot_for(table, key)->number : 0;
}

void key_table_add(KeyTable *table, Key key, UInt number)
{
    if (2 * ++table->count > table->capacity) {
        const KeyTable old = *table;
        table->capacity = VG_MAX(2 * old.capacity, LEAST_SLOTS);
        table->slots = ARRAY_NEW(KeySlot, table->capacity);
        for (UInt i = 0; i < old.capacity; i++)
            if (old.slots[i].number)
                *slot_for(table, old.slots[i].key) = old.slots[i];
        array_free(old.slots);
    }
    *slot_for(table, key) = (KeySlot){key, number};
}

void key_table_release(KeyTable *table)
{
    array_free(table->slots);
    *table = (KeyTable){0};
}
