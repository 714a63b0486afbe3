/* The addresses of an entry, and where a variable is at each of them.
 *
 * These lists are decoded here because libdwarf reads the head of every unit's lists for each
 * handle, which takes time by the square of the units when each has its own, and because its dated
 * releases cannot read them in split files. */
#ifndef VGPROF_SYMBOLS_LISTS_H
#define VGPROF_SYMBOLS_LISTS_H

#include "symbols/die.h"

typedef struct {
    Range range;
    Bytes expression; /* of a location */
} ListItem;

/* A walk along one list. Its fields are private. */
typedef struct {
    Die *die;
    Bytes rest;
    uint64_t base;
    bool has_expressions;
    bool is_single;
    ListItem single;
} List;

/* The ranges of the code of `die`. */
List list_of_ranges(Die *die);

/* The places of DW_AT_location or the like. One that always holds has a range of all addresses. */
List list_of_locations(Die *die, unsigned attribute);

/* False at the end, or where the list is damaged. */
bool list_next(List *list, ListItem *item);

/* Adds the ranges of the code of `die` to `map`. */
void list_map_ranges(Die *die, RangeMap *map, void *value);

#endif
