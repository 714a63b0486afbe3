#include "tool/base/address_index.h"

#include <pub_tool_mallocfree.h>

enum { FIRST_CAPACITY = 4096 };

static AddressIndex make_index(UInt capacity)
{
    return (AddressIndex){VG_(calloc)("vgprof.index", capacity, sizeof(AddressSlot)), capacity, 0};
}

void address_index_init(AddressIndex *index)
{
    *index = make_index(FIRST_CAPACITY);
}

static UInt after(const AddressIndex *index, UInt at)
{
    return (at + 1) & (index->capacity - 1);
}

static void put(AddressIndex *index, AddressSlot slot)
{
    UInt at = address_index_home(index, slot.key);
    while (index->slots[at].value)
        at = after(index, at);
    index->slots[at] = slot;
    index->count++;
}

void address_index_add(AddressIndex *index, Addr address, UInt value)
{
    if (index->count >= index->capacity / 8 * 5) {
        const AddressIndex old = *index;
        *index = make_index(2 * old.capacity);
        for (UInt at = 0; at < old.capacity; at++)
            if (old.slots[at].value)
                put(index, old.slots[at]);
        VG_(free)(old.slots);
    }
    put(index, (AddressSlot){address_index_key(address), value});
}

/* A search ends at an empty slot, so each later one whose search would cross the gap fills it. */
void address_index_remove(AddressIndex *index, Addr address, UInt value)
{
    const UInt key = address_index_key(address);
    const UInt mask = index->capacity - 1;
    AddressSlot *const slots = index->slots;
    UInt gap = address_index_home(index, key);
    while (slots[gap].key != key || slots[gap].value != value)
        gap = after(index, gap);
    for (UInt at = after(index, gap); slots[at].value; at = after(index, at))
        if (((at - address_index_home(index, slots[at].key)) & mask) >= ((at - gap) & mask)) {
            slots[gap] = slots[at];
            gap = at;
        }
    slots[gap] = (AddressSlot){0};
    index->count--;
}
