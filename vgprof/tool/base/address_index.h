/* Finds things by an address of the program's code. It is made for translating, which mostly asks
 * for addresses that are not there yet, each near the one before: the core's VgHashTable would miss
 * the cache several times for each, where this seldom misses at all.
 *
 * It keeps only a part of each address, so the caller must check what it finds. */
#ifndef VGPROF_TOOL_BASE_ADDRESS_INDEX_H
#define VGPROF_TOOL_BASE_ADDRESS_INDEX_H

#include <pub_tool_basics.h>

typedef struct {
    UInt key;
    UInt value; /* 0 in an empty slot */
} AddressSlot;

typedef struct {
    AddressSlot *slots; /* open addressing, with linear probing */
    UInt capacity;      /* a power of two */
    UInt count;
} AddressIndex;

void address_index_init(AddressIndex *index);

/* `value` is not 0. An address may have several. */
void address_index_add(AddressIndex *index, Addr address, UInt value);

/* The pair must be there. */
void address_index_remove(AddressIndex *index, Addr address, UInt value);

/* Goes through the values of an address, and perhaps some of others, until the index changes. */
#define ADDRESS_INDEX_FOR_EACH(value, index, address)                                              \
    for (UInt key_ = address_index_key(address), at_ = address_index_home(index, key_), value;     \
         ((value) = address_index_next(index, key_, &at_));)

static inline UInt address_index_key(Addr address)
{
    return (UInt)(address + (address >> 32) * 0x9E3779B1);
}

/* Runs of 128 bytes of code are scattered, and within a run the slots follow the addresses. */
static inline UInt address_index_home(const AddressIndex *index, UInt key)
{
    const UInt run = (key / 128 * 0x9E3779B1U * (ULong)index->capacity) >> 32;
    return (run + key % 128 / 8) & (index->capacity - 1);
}

static inline UInt address_index_next(const AddressIndex *index, UInt key, UInt *at)
{
    for (;;) {
        const AddressSlot slot = index->slots[(*at)++ & (index->capacity - 1)];
        if (slot.key == key || !slot.value)
            return slot.value;
    }
}

#endif
