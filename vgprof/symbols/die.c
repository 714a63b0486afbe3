#include "config.h"

#include "symbols/die.h"

/* An inlined call, its abstract function, a definition and a declaration make four. */
enum { ORIGIN_CHAIN_LIMIT = 8 };

/* ---- The tree ---- */

static bool describe(Unit *unit, Dwarf_Die raw, Die *die)
{
    Dwarf_Error error = NULL;
    Dwarf_Off offset = 0;
    if (!unit_check(unit, dwarf_dieoffset(raw, &offset, &error), &error) ||
        !unit_check(unit, dwarf_tag(raw, &die->tag, &error), &error))
        return false;
    die->unit = unit;
    die->offset = offset;
    return offset <= UINT32_MAX;
}

Dwarf_Die die_raw(Die *die)
{
    if (!die || !unit_open(die->unit))
        return NULL;
    Unit *const unit = die->unit;
    if (unit->held != die) {
        g_clear_pointer(&unit->held_raw, dwarf_dealloc_die);
        Dwarf_Error error = NULL;
        Dwarf_Die raw = NULL;
        if (unit_check(unit, dwarf_offdie_b(unit->handle, die->offset, true, &raw, &error), &error))
            unit->held_raw = raw;
        unit->held = die;
    }
    return unit->held_raw;
}

Die *die_root(Unit *unit)
{
    if (unit && !unit->root && unit_open(unit)) {
        Die *const root = debug_info_allocate(unit->info, sizeof(Die));
        *root = (Die){.unit = unit, .offset = unit->root_offset, .is_last = true};
        Dwarf_Die raw = die_raw(root);
        if (raw)
            describe(unit, raw, root);
        unit->root = root;
    }
    return unit ? unit->root : NULL;
}

Die *die_linked_root(const Die *die)
{
    return die ? die_root(die->unit->skeleton ? die->unit->skeleton : die->unit) : NULL;
}

unsigned die_tag(const Die *die)
{
    return die ? die->tag : 0;
}

static GArray *read_children(Die *parent)
{
    Unit *const unit = parent->unit;
    GArray *const children = g_array_new(false, false, sizeof(Die));
    Dwarf_Error error = NULL;
    Dwarf_Die raw = die_raw(parent);
    bool has_more = raw && unit_check(unit, dwarf_child(raw, &raw, &error), &error);
    for (uint32_t previous = parent->offset; has_more;) {
        Die child = {.parent = parent, .depth = parent->depth + 1};
        /* A damaged DW_AT_sibling may lead backwards. */
        has_more = describe(unit, raw, &child) && child.offset > previous;
        Dwarf_Die next = NULL;
        if (has_more) {
            g_array_append_val(children, child);
            previous = child.offset;
            has_more =
                unit_check(unit, dwarf_siblingof_b(unit->handle, raw, true, &next, &error), &error);
        }
        dwarf_dealloc_die(raw);
        raw = next;
    }
    return children;
}

Die *die_first_child(Die *die)
{
    if (die && !die->is_expanded && die->depth < DIE_DEPTH_LIMIT) {
        g_autoptr(GArray) children = read_children(die);
        die->is_expanded = true;
        die->child_count = children->len;
        if (children->len) {
            die->children = debug_info_allocate(die->unit->info, children->len * sizeof(Die));
            memcpy(die->children, children->data, children->len * sizeof(Die));
            die->children[children->len - 1].is_last = true;
        }
    }
    return die ? die->children : NULL;
}

Die *die_next_sibling(Die *die)
{
    return die && !die->is_last ? die + 1 : NULL;
}

static int compare_offset_with_subtree(const void *key, const void *element)
{
    const uint64_t offset = *(const uint64_t *)key;
    const Die *const die = element;
    return offset < die->offset ? -1 : !die->is_last && offset >= die[1].offset;
}

static Die *find_in_unit(Unit *unit, uint64_t offset)
{
    Die *die = die_root(unit);
    while (die && die->offset != offset)
        die = die_first_child(die) ? bsearch(&offset, die->children, die->child_count, sizeof(Die),
                                             compare_offset_with_subtree)
                                   : NULL;
    return die;
}

/* ---- Attributes ---- */

typedef struct {
    Dwarf_Attribute raw;
    Dwarf_Half form;
    Dwarf_Error error;
} Attribute;

static void attribute_clear(Attribute *attribute)
{
    g_clear_pointer(&attribute->raw, dwarf_dealloc_attribute);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attribute, attribute_clear)

static bool attribute_find(Attribute *found, Die *die, unsigned name)
{
    Dwarf_Die raw = die_raw(die);
    Dwarf_Error *const error = &found->error;
    return raw && unit_check(die->unit, dwarf_attr(raw, name, &found->raw, error), error) &&
           unit_check(die->unit, dwarf_whatform(found->raw, &found->form, error), error);
}

/* Reads the attribute with one of libdwarf's dwarf_form functions. */
#define ATTRIBUTE_READ(die, attribute, function, ...)                                              \
    unit_check((die)->unit, function((attribute).raw, __VA_ARGS__, &(attribute).error),            \
               &(attribute).error)

uint64_t die_indexed_address(const Die *die, uint64_t index)
{
    Die *const root = die_linked_root(die);
    if (!root)
        return 0;
    const Value base =
        die_value(root, root->unit->version >= 5 ? DW_AT_addr_base : DW_AT_GNU_addr_base);
    Bytes entry =
        bytes_skip(unit_section(root->unit, SECTION_ADDR), base.number + index * sizeof(uint64_t));
    return base.kind ? bytes_take_number(&entry, sizeof(uint64_t)) : 0;
}

static Value block_value(const void *data, Dwarf_Unsigned size)
{
    return (Value){VALUE_BLOCK, .block = {data, size}};
}

static Value string_value(const char *text)
{
    return (Value){VALUE_STRING, .string = text};
}

static Value reference_value(Die *die, Unit *unit, uint64_t offset)
{
    if (!unit)
        unit_report(die->unit, "a reference leads to no unit");
    return (Value){VALUE_REFERENCE, .die = unit ? find_in_unit(unit, offset - unit->offset) : NULL};
}

static Value read_value(Die *die, unsigned attribute)
{
    g_auto(Attribute) found = {0};
    if (!attribute_find(&found, die, attribute))
        return (Value){0};

    Unit *const unit = die->unit;
    Dwarf_Unsigned number = 0;
    Value value = {.kind = VALUE_UNREADABLE};
    switch (found.form) {
    case DW_FORM_addr:
        if (ATTRIBUTE_READ(die, found, dwarf_formaddr, &number))
            value = (Value){VALUE_ADDRESS, .number = number};
        break;
    case DW_FORM_addrx:
    case DW_FORM_addrx1 ... DW_FORM_addrx4:
    case DW_FORM_GNU_addr_index:
        /* A damaged unit may give its table of addresses by an index into that table. */
        if (attribute != DW_AT_addr_base && attribute != DW_AT_GNU_addr_base &&
            ATTRIBUTE_READ(die, found, dwarf_get_debug_addr_index, &number))
            value = (Value){VALUE_ADDRESS, .number = die_indexed_address(die, number)};
        break;
    case DW_FORM_sec_offset:
        if (ATTRIBUTE_READ(die, found, dwarf_global_formref, &number))
            value = (Value){VALUE_LIST_OFFSET, .number = number};
        break;
    case DW_FORM_rnglistx:
    case DW_FORM_loclistx:
        if (ATTRIBUTE_READ(die, found, dwarf_formudata, &number))
            value = (Value){VALUE_LIST_INDEX, .number = number};
        break;
    case DW_FORM_data1:
    case DW_FORM_data2:
    case DW_FORM_data4:
    case DW_FORM_data8:
    case DW_FORM_udata:
        if (ATTRIBUTE_READ(die, found, dwarf_formudata, &number))
            value = (Value){VALUE_NUMBER, .number = number};
        break;
    case DW_FORM_sdata:
    case DW_FORM_implicit_const: {
        Dwarf_Signed signed_number = 0;
        if (ATTRIBUTE_READ(die, found, dwarf_formsdata, &signed_number))
            value = (Value){VALUE_NUMBER, .number = signed_number};
        break;
    }
    case DW_FORM_flag:
    case DW_FORM_flag_present: {
        Dwarf_Bool flag = false;
        if (ATTRIBUTE_READ(die, found, dwarf_formflag, &flag))
            value = (Value){VALUE_NUMBER, .number = flag != 0};
        break;
    }
    case DW_FORM_exprloc: {
        Dwarf_Ptr data = NULL;
        if (ATTRIBUTE_READ(die, found, dwarf_formexprloc, &number, &data))
            value = block_value(data, number);
        break;
    }
    case DW_FORM_block:
    case DW_FORM_block1:
    case DW_FORM_block2:
    case DW_FORM_block4: {
        Dwarf_Block *block = NULL;
        if (ATTRIBUTE_READ(die, found, dwarf_formblock, &block)) {
            value = block_value(block->bl_data, block->bl_len);
            dwarf_dealloc(die->unit->handle, block, DW_DLA_BLOCK);
        }
        break;
    }
    case DW_FORM_ref1 ... DW_FORM_ref_udata:
        if (ATTRIBUTE_READ(die, found, dwarf_global_formref, &number))
            value = reference_value(die, unit, unit->offset + number);
        break;
    case DW_FORM_ref_addr:
        if (ATTRIBUTE_READ(die, found, dwarf_global_formref, &number))
            value = reference_value(die, unit_find_neighbour(unit, number), number);
        break;
    case DW_FORM_GNU_ref_alt:
        if (ATTRIBUTE_READ(die, found, dwarf_global_formref, &number))
            value = reference_value(die, unit_find_shared(unit, number), number);
        break;
    case DW_FORM_GNU_strp_alt:
        if (ATTRIBUTE_READ(die, found, dwarf_global_formref, &number))
            value = string_value(unit_find_shared_string(unit, number));
        break;
    case DW_FORM_string:
    case DW_FORM_strp:
    case DW_FORM_line_strp:
    case DW_FORM_strx:
    case DW_FORM_strx1 ... DW_FORM_strx4:
    case DW_FORM_GNU_str_index: {
        char *text = NULL;
        if (ATTRIBUTE_READ(die, found, dwarf_formstring, &text))
            value = string_value(text);
        break;
    }
    case DW_FORM_strp_sup:
    case DW_FORM_ref_sup4:
    case DW_FORM_ref_sup8:
        unit_report(unit, "supplementary files of DWARF 5 are not supported");
        break;
    default: /* among them references to type units, which hold no code and no name of any */
        break;
    }
    return value;
}

/* libdwarf decodes an entry from its start for each attribute, and most are asked for again soon.
 */
enum { RECENT_BITS = 12 };

typedef struct {
    const Die *die;
    unsigned attribute;
    Value value;
} RecentValue;

Value die_value(Die *die, unsigned attribute)
{
    if (!die)
        return (Value){0};
    RecentValue *const table =
        debug_info_scratch(die->unit->info, sizeof(RecentValue) << RECENT_BITS);
    const uint64_t hash = ((uintptr_t)die * 31 + attribute) * UINT64_C(0x9E3779B97F4A7C15);
    RecentValue *const recent = &table[hash >> (64 - RECENT_BITS)];
    if (recent->die != die || recent->attribute != attribute) {
        const Value value = read_value(die, attribute);
        *recent = (RecentValue){die, attribute, value};
    }
    return recent->value;
}

bool die_has(Die *die, unsigned attribute)
{
    return die_value(die, attribute).kind != VALUE_ABSENT;
}

uint64_t die_number(Die *die, unsigned attribute)
{
    const Value value = die_value(die, attribute);
    return value.kind == VALUE_NUMBER ? value.number : 0;
}

const char *die_string(Die *die, unsigned attribute)
{
    return die_value(die, attribute).string;
}

Die *die_reference(Die *die, unsigned attribute)
{
    return die_value(die, attribute).die;
}

/* ---- Inherited attributes ---- */

Die *die_source(Die *die)
{
    Die *const origin = die_reference(die, DW_AT_abstract_origin);
    return origin ? origin : die;
}

static Die *origin_of(Die *die)
{
    Die *const origin = die_reference(die, DW_AT_abstract_origin);
    return origin ? origin : die_reference(die, DW_AT_specification);
}

Die *die_owner(Die *die, unsigned attribute)
{
    for (int i = 0; die && i < ORIGIN_CHAIN_LIMIT; i++, die = origin_of(die))
        if (die_has(die, attribute))
            return die;
    return NULL;
}

Die *die_declaration(Die *die)
{
    Die *origin = NULL;
    for (int i = 0; i < ORIGIN_CHAIN_LIMIT && (origin = origin_of(die)); i++)
        die = origin;
    return die;
}

const char *die_name(Die *die)
{
    return die_string(die_owner(die, DW_AT_name), DW_AT_name);
}

const char *die_symbol(Die *die)
{
    const unsigned attribute =
        die && die->unit->version < 4 ? DW_AT_MIPS_linkage_name : DW_AT_linkage_name;
    return die_string(die_owner(die, attribute), attribute);
}

Die *die_type(Die *die)
{
    return die_reference(die_owner(die, DW_AT_type), DW_AT_type);
}

Language die_language(Die *die)
{
    /* dwz's partial units name no language, and a unit made at link time names one of several. */
    Die *const declaration = die_declaration(die);
    Die *root = declaration ? die_root(declaration->unit) : NULL;
    if (die && !die_has(root, DW_AT_language))
        root = die_root(die->unit);
    return language_of_dwarf_code(die_number(root, DW_AT_language));
}

bool die_is_c_or_cxx(Die *die)
{
    const Language language = die_language(die);
    return language == LANGUAGE_C || language == LANGUAGE_CXX;
}
