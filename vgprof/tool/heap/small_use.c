#include "tool/heap/small_use.h"

/* The fields of a note. The top bit of each counter is clear, so that no sum leaves its field. */
enum {
    ROOM_BITS = 8,
    READ_BITS = 12,
    WRITTEN_BITS = SHADOW_NOTE_BITS - ROOM_BITS - READ_BITS,
    READ_SHIFT = ROOM_BITS,
    WRITTEN_SHIFT = READ_SHIFT + READ_BITS,
    OVERFLOWS = 1 << (READ_SHIFT + READ_BITS - 1) | 1 << (WRITTEN_SHIFT + WRITTEN_BITS - 1),
};

static UInt field(UInt note, UInt shift, UInt bits)
{
    return note >> shift & ((1U << bits) - 1);
}

static UInt room_of(UInt note)
{
    return field(note, 0, ROOM_BITS);
}

Bool small_use_open(Addr start, SizeT size)
{
    UInt *note = size && !(size >> ROOM_BITS) ? shadow_find_vacancy(start, size) : NULL;
    if (!note)
        return False;
    for (Int room = (Int)size; room > 0; room -= SHADOW_GRANULE_SIZE)
        *note++ = SHADOW_NOTE | room;
    return True;
}

/* The last note of the block before has less room than any that could lead up to this one. */
Addr small_use_start(Addr address)
{
    const UInt *note = shadow_note_at(address);
    if (!note)
        return 0;
    Addr start = address - address % SHADOW_GRANULE_SIZE;
    for (; start % SHADOW_PAGE_SIZE && shadow_is_note(note[-1]) &&
           room_of(note[-1]) == room_of(*note) + SHADOW_GRANULE_SIZE;
         note--)
        start -= SHADOW_GRANULE_SIZE;
    return start;
}

SmallUse small_use_measure(Addr start, Bool closes)
{
    UInt *note = shadow_note_at(start);
    SmallUse use = {start, room_of(*note), 0, 0};
    for (Int room = (Int)use.size; room > 0; room -= SHADOW_GRANULE_SIZE, note++) {
        use.read += field(*note, READ_SHIFT, READ_BITS);
        use.written += field(*note, WRITTEN_SHIFT, WRITTEN_BITS);
        if (closes)
            *note = 0;
    }
    return use;
}

Word small_use_room(UInt note, Addr address)
{
    return (Word)room_of(note) - (Word)(address % SHADOW_GRANULE_SIZE);
}

UInt small_use_amount(ULong read, ULong written)
{
    if (read >> (READ_BITS - 1) || written >> (WRITTEN_BITS - 1))
        return OVERFLOWS;
    return read << READ_SHIFT | written << WRITTEN_SHIFT;
}

Bool small_use_add(UInt *note, UInt amount)
{
    const UInt sum = *note + amount;
    if (UNLIKELY(sum & OVERFLOWS))
        return False;
    *note = sum;
    return True;
}
