/* Counts the accesses of a small block in the shadow of its own bytes. That spares most blocks an
 * owner's record, which would miss the cache as often as the block does.
 *
 * Each granule has a note (see shadow.h) with the bytes from its start to the block's end, and the
 * bytes read and written by the accesses that began in it. These counters are narrow. When one is
 * full, or anything unusual happens to the block, access.c takes the counts over. */
#ifndef VGPROF_TOOL_HEAP_SMALL_USE_H
#define VGPROF_TOOL_HEAP_SMALL_USE_H

#include "tool/heap/shadow.h"

typedef struct {
    Addr start;
    SizeT size;
    ULong read;
    ULong written;
} SmallUse;

/* Says no unless the block has less than 256 bytes, and shadow_find_vacancy has room for it. */
Bool small_use_open(Addr start, SizeT size);

/* Where the block begins that has a note for this address; 0 if there is no note. */
Addr small_use_start(Addr address);

/* Of the block that begins there. With `closes` it takes away the notes, but not the marks. */
SmallUse small_use_measure(Addr start, Bool closes);

/* The bytes from the address to the end of the block that the note is for. It may be negative. */
Word small_use_room(UInt note, Addr address);

/* What small_use_add must be given to count so many bytes. */
UInt small_use_amount(ULong read, ULong written);

/* Says no, and changes nothing, if the note has no room for that. */
Bool small_use_add(UInt *note, UInt amount);

#endif
