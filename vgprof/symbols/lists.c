#include "config.h"

#include "symbols/lists.h"

enum { ADDRESS_SIZE = sizeof(uint64_t) };

/* The offsets of a split unit's lists follow the one header in its section. */
static uint64_t header_size(const Unit *unit)
{
    return unit->offset_size == sizeof(uint32_t) ? 12 : 20;
}

static Bytes find_indexed(Unit *unit, Section section, unsigned base_attribute, uint64_t index)
{
    const uint64_t base =
        unit->skeleton ? header_size(unit) : die_value(die_root(unit), base_attribute).number;
    const Bytes table = bytes_skip(unit_section(unit, section), base);
    Bytes cell = bytes_skip(table, index * unit->offset_size);
    const uint64_t offset = bytes_take_number(&cell, unit->offset_size);
    return cell.data ? bytes_skip(table, offset) : cell;
}

static Bytes find_ranges(Unit *unit, Value value)
{
    if (value.kind == VALUE_LIST_INDEX)
        return find_indexed(unit, SECTION_RNGLISTS, DW_AT_rnglists_base, value.number);
    if (unit->version >= 5)
        return bytes_skip(unit_section(unit, SECTION_RNGLISTS), value.number);
    if (!unit->skeleton)
        return bytes_skip(unit_section(unit, SECTION_RANGES), value.number);
    const uint64_t base = die_value(die_root(unit->skeleton), DW_AT_GNU_ranges_base).number;
    return bytes_skip(unit_section(unit->skeleton, SECTION_RANGES), base + value.number);
}

static Bytes find_locations(Unit *unit, Value value)
{
    if (value.kind == VALUE_LIST_INDEX)
        return find_indexed(unit, SECTION_LOCLISTS, DW_AT_loclists_base, value.number);
    return bytes_skip(unit_section(unit, unit->version >= 5 ? SECTION_LOCLISTS : SECTION_LOC),
                      value.number);
}

static List start_list(Die *die, Bytes bytes, bool has_expressions)
{
    if (!bytes.data)
        unit_report(die->unit, "a list of addresses lies outside its section");
    return (List){.die = die,
                  .rest = bytes,
                  .base = die_value(die_linked_root(die), DW_AT_low_pc).number,
                  .has_expressions = has_expressions};
}

List list_of_ranges(Die *die)
{
    const Value high = die_value(die, DW_AT_high_pc);
    if (high.kind) {
        const uint64_t low = die_value(die, DW_AT_low_pc).number;
        const Range range = {low, high.kind == VALUE_ADDRESS ? high.number : low + high.number};
        return (List){.is_single = true, .single.range = range};
    }
    const Value ranges = die_value(die, DW_AT_ranges);
    return ranges.kind ? start_list(die, find_ranges(die->unit, ranges), false) : (List){0};
}

List list_of_locations(Die *die, unsigned attribute)
{
    const Value value = die_value(die, attribute);
    if (value.kind == VALUE_BLOCK)
        return (List){.is_single = true, .single = {{0, UINT64_MAX}, value.block}};
    return value.kind ? start_list(die, find_locations(die->unit, value), true) : (List){0};
}

typedef enum { STEP_END, STEP_RANGE, STEP_OTHER } Step;

static uint64_t take_address(List *list)
{
    return bytes_take_number(&list->rest, ADDRESS_SIZE);
}

static uint64_t take_indexed_address(List *list)
{
    return die_indexed_address(list->die, bytes_take_uleb(&list->rest));
}

/* Before DWARF 5, an entry is two addresses. */
static Step take_pair(List *list, Range *range)
{
    const uint64_t first = take_address(list);
    const uint64_t second = take_address(list);
    if (first == UINT64_MAX) {
        list->base = second;
        return STEP_OTHER;
    }
    *range = (Range){list->base + first, list->base + second};
    return first || second ? STEP_RANGE : STEP_END;
}

static Step take_coded(List *list, Range *range)
{
    uint64_t code = bytes_take_number(&list->rest, 1);
    /* Range lists have the codes of location lists, less one in the middle. */
    if (!list->has_expressions && code >= DW_LLE_default_location)
        code++;
    switch (code) {
    case DW_LLE_base_addressx:
        list->base = take_indexed_address(list);
        return STEP_OTHER;
    case DW_LLE_base_address:
        list->base = take_address(list);
        return STEP_OTHER;
    case DW_LLE_offset_pair:
        range->low = list->base + bytes_take_uleb(&list->rest);
        range->high = list->base + bytes_take_uleb(&list->rest);
        /* With a base of 0 these are offsets in code that the linker discarded. */
        if (list->base == 0)
            *range = (Range){0};
        return STEP_RANGE;
    case DW_LLE_startx_endx:
        range->low = take_indexed_address(list);
        range->high = take_indexed_address(list);
        return STEP_RANGE;
    case DW_LLE_start_end:
        range->low = take_address(list);
        range->high = take_address(list);
        return STEP_RANGE;
    case DW_LLE_startx_length:
        range->low = take_indexed_address(list);
        range->high = range->low + (list->die->unit->version >= 5
                                        ? bytes_take_uleb(&list->rest)
                                        : bytes_take_number(&list->rest, sizeof(uint32_t)));
        return STEP_RANGE;
    case DW_LLE_start_length:
        range->low = take_address(list);
        range->high = range->low + bytes_take_uleb(&list->rest);
        return STEP_RANGE;
    default:
        return STEP_END;
    }
}

bool list_next(List *list, ListItem *item)
{
    if (list->is_single) {
        list->is_single = false;
        *item = list->single;
        return true;
    }
    if (!list->rest.data)
        return false;

    const Unit *const unit = list->die->unit;
    const bool is_coded = unit->version >= 5 || (unit->skeleton && list->has_expressions);
    Step step = STEP_OTHER;
    while (step == STEP_OTHER)
        step = is_coded ? take_coded(list, &item->range) : take_pair(list, &item->range);
    if (step == STEP_END) {
        list->rest = (Bytes){0};
    } else if (list->has_expressions) {
        const uint64_t size = unit->version >= 5 ? bytes_take_uleb(&list->rest)
                                                 : bytes_take_number(&list->rest, sizeof(uint16_t));
        item->expression = bytes_take(&list->rest, size);
    }
    return list->rest.data;
}

void list_map_ranges(Die *die, RangeMap *map, void *value)
{
    ListItem item;
    for (List list = list_of_ranges(die); list_next(&list, &item);)
        range_map_add(map, item.range, value);
}
