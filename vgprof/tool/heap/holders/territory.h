/* Who mapped each part of the program's memory. What an allocator has mapped holds nothing: outside
 * the live blocks, it has only the allocator's books and what freed blocks have left behind. */
#ifndef VGPROF_TOOL_HOLDERS_TERRITORY_H
#define VGPROF_TOOL_HOLDERS_TERRITORY_H

#include "tool/code/object.h"

typedef enum {
    TERRITORY_UNKNOWN, /* as what Valgrind mapped before the program began */
    TERRITORY_PROGRAM,
    TERRITORY_ALLOCATOR,
    TERRITORY_STACK,      /* said to be for a stack, whoever mapped it */
    TERRITORY_DEAD_STACK, /* of a thread that has ended; a later one may be on it */
} TerritoryKind;

/* What one system call has mapped, or what is left of that. */
typedef struct {
    Addr start;
    Addr end;
    TerritoryKind kind;
    UInt function; /* that called mmap or sbrk; or 0 */
} Territory;

void territory_init(void);

/* Puts what an allocator is about to map at high addresses. Where Valgrind would put it, a large
 * heap covers so many ordinary integers that some would seem to point into it. */
void territory_place_mapping(const UWord *arguments);

void territory_note_system_call(UInt number, const UWord *arguments, SysRes result);

/* Gives a range a kind, and no function. */
void territory_claim(Addr start, Addr end, TerritoryKind kind);

Territory territory_at(Addr address);

/* Whether the object is a library such as jemalloc, and so has no data but an allocator's. */
Bool territory_is_allocator_library(const Object *object);

/* Whether a function or variable is an allocator's own, by its symbol, which may be NULL. */
Bool territory_is_allocator_symbol(const HChar *symbol);

#endif
