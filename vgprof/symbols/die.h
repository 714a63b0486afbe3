/* DWARF's entries as a tree, whose branches are read when they are first visited.
 *
 * An entry is always the same pointer, and knows its parent. References are followed across units
 * and files. Every function takes NULL for an entry, and treats it as one with nothing in it, so
 * calls can be chained. Damage may make references circular: bound every walk along them. */
#ifndef VGPROF_SYMBOLS_DIE_H
#define VGPROF_SYMBOLS_DIE_H

#include <dwarf.h>

#include "symbols/language.h"
#include "symbols/unit.h"

/* Entries nested deeper than this are not seen, which bounds recursion over the tree. */
enum { DIE_DEPTH_LIMIT = 1000 };

typedef struct Die {
    Unit *unit;
    struct Die *parent;
    struct Die *children; /* private, as are the next two */
    uint32_t child_count;
    uint32_t offset;
    uint16_t tag;
    uint16_t depth;
    bool is_expanded;
    bool is_last;
} Die;

typedef enum {
    VALUE_ABSENT,
    VALUE_UNREADABLE,
    VALUE_NUMBER,
    VALUE_ADDRESS,
    VALUE_LIST_OFFSET, /* or any other offset into a section */
    VALUE_LIST_INDEX,
    VALUE_BLOCK,
    VALUE_STRING,
    VALUE_REFERENCE,
} ValueKind;

/* The fields for other kinds are zero. */
typedef struct {
    ValueKind kind;
    uint64_t number;
    Bytes block;
    const char *string;
    Die *die;
} Value;

Die *die_root(Unit *unit);

/* The root of the unit that has the addresses and lines for `die`: its own, or its skeleton. */
Die *die_linked_root(const Die *die);

/* 0 for NULL. */
unsigned die_tag(const Die *die);

Die *die_first_child(Die *die);
Die *die_next_sibling(Die *die);

#define DIE_FOR_EACH_CHILD(child, die)                                                             \
    for (Die * (child) = die_first_child(die); (child); (child) = die_next_sibling(child))

/* libdwarf's form of the entry, good until the next call on an entry of its unit. */
Dwarf_Die die_raw(Die *die);

bool die_has(Die *die, unsigned attribute);
Value die_value(Die *die, unsigned attribute);

/* A constant or a flag; 0 if there is none. */
uint64_t die_number(Die *die, unsigned attribute);

const char *die_string(Die *die, unsigned attribute);
Die *die_reference(Die *die, unsigned attribute);

/* An entry of .debug_addr, for the unit of `die`. 0 if there is none. */
uint64_t die_indexed_address(const Die *die, uint64_t index);

/* The entry that `die` is an inlined or out-of-line instance of, or else `die`. */
Die *die_source(Die *die);

/* The entry that has `attribute` for `die`: itself, or one that it is an instance or the definition
 * of. NULL if there is none. */
Die *die_owner(Die *die, unsigned attribute);

/* The last entry of that chain: the declaration, which stands in the scope that qualifies it. */
Die *die_declaration(Die *die);

/* DW_AT_name, the mangled name, and DW_AT_type, each from its owner. */
const char *die_name(Die *die);
const char *die_symbol(Die *die);
Die *die_type(Die *die);

Language die_language(Die *die);
bool die_is_c_or_cxx(Die *die);

#endif
