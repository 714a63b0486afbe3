#include "config.h"

#include "types/layout.h"

#include "symbols/spelling.h"
#include "types/names.h"

/* Damaged types may contain themselves. */
enum { STEP_LIMIT = 200 };

static bool is_alias(const Die *type)
{
    const unsigned tag = die_tag(type);
    return tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
           tag == DW_TAG_restrict_type || tag == DW_TAG_atomic_type;
}

/* Stops at a typedef that is the type's only name, if `keeps_name`. */
static Die *skip_aliases(Die *type, bool keeps_name)
{
    for (int i = 0; is_alias(type); i++) {
        Die *const inner = i < STEP_LIMIT ? die_type(type) : NULL;
        if (keeps_name && spelling_keeps_typedef(type))
            break;
        type = inner;
    }
    return type;
}

Die *layout_plain(Die *type)
{
    return skip_aliases(type, true);
}

Die *layout_definition(Die *type)
{
    return skip_aliases(type, false);
}

char *layout_name(Die *type)
{
    g_autofree char *spelled = spelling_of_type(layout_plain(type));
    return die_language(type) == LANGUAGE_RUST ? g_steal_pointer(&spelled) : name_tidy(spelled);
}

bool layout_is_class(Die *type)
{
    const unsigned tag = die_tag(layout_definition(type));
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

bool layout_is_pointer(Die *type)
{
    const unsigned tag = die_tag(layout_definition(type));
    return tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type ||
           tag == DW_TAG_rvalue_reference_type;
}

bool layout_is_byte(Die *type)
{
    return !layout_is_class(type) && layout_size(type) == 1 &&
           die_number(layout_definition(type), DW_AT_encoding) != DW_ATE_boolean;
}

Die *layout_pointee(Die *type)
{
    Die *const pointee =
        layout_is_pointer(type) ? layout_plain(die_type(layout_definition(type))) : NULL;
    return die_tag(pointee) == DW_TAG_subroutine_type ? NULL : pointee;
}

static uint64_t element_count(Die *array)
{
    uint64_t count = 1;
    DIE_FOR_EACH_CHILD (dimension, array)
        count *= spelling_length_of(dimension);
    return count;
}

uint64_t layout_size(Die *type)
{
    uint64_t count = 1;
    type = layout_definition(type);
    for (int i = 0; i < STEP_LIMIT && die_tag(type) == DW_TAG_array_type; i++) {
        count *= element_count(type);
        type = layout_definition(die_type(type));
    }
    /* A pointer to a method has two words, and the DWARF need not say so. */
    if (die_tag(type) == DW_TAG_ptr_to_member_type)
        return count * sizeof(uint64_t) *
               (die_tag(layout_definition(die_type(type))) == DW_TAG_subroutine_type ? 2 : 1);
    return count * (layout_is_pointer(type) ? sizeof(uint64_t) : die_number(type, DW_AT_byte_size));
}

/* Before C99 an array of no fixed length was given one element. A typedef of such an array, as
 * mpz_t and jmp_buf are, only has its values passed by reference. */
static bool is_open_array(Die *type)
{
    Die *const array = layout_definition(type);
    if (die_tag(array) != DW_TAG_array_type)
        return false;
    bool is_named = false;
    for (; type != array; type = die_type(type))
        is_named |= type->tag == DW_TAG_typedef;
    return element_count(array) <= (is_named ? 0 : 1);
}

/* ---- Bases and members ---- */

/* DMD and DWARF 2 give the number as an expression that adds it. */
bool layout_read_location(Die *child, uint64_t *offset)
{
    Value location = die_value(child, DW_AT_data_member_location);
    *offset = location.number;
    if (location.kind != VALUE_BLOCK)
        return true;
    const bool is_sum = bytes_take_number(&location.block, 1) == DW_OP_plus_uconst;
    *offset = is_sum ? bytes_take_uleb(&location.block) : 0;
    return is_sum && location.block.data && !location.block.size;
}

bool layout_find_offset(Die *child, uint64_t *offset)
{
    if ((child->tag != DW_TAG_member && child->tag != DW_TAG_inheritance) ||
        die_has(child, DW_AT_declaration) || die_has(child, DW_AT_bit_size))
        return false;
    return layout_read_location(child, offset);
}

static void add_pointee(Pointees *pointees, Die *type)
{
    for (unsigned i = 0; i < MIN(pointees->count, G_N_ELEMENTS(pointees->types)); i++)
        if (pointees->types[i] == type)
            return;
    if (pointees->count < G_N_ELEMENTS(pointees->types))
        pointees->types[pointees->count] = type;
    pointees->count++;
}

static void find_pointees(Die *type, uint64_t offset, bool is_indexed, Pointees *found, int *steps)
{
    type = layout_definition(type);
    if (!type || ++*steps > STEP_LIMIT)
        return;
    if (layout_is_pointer(type)) {
        if (offset == 0 && !is_indexed)
            add_pointee(found, layout_pointee(type));
        return;
    }
    if (type->tag == DW_TAG_array_type) {
        const uint64_t size = layout_size(die_type(type));
        /* Compilers fold the constant of next[i - 1] into the address, which then lies near the end
         * of what comes before `next`. */
        const uint64_t count = element_count(type);
        if (size && !(is_indexed && count > 1 && offset / size >= (count + 1) / 2))
            find_pointees(die_type(type), offset % size, false, found, steps);
        return;
    }
    /* Several may hold the offset: the members of a union, and empty bases and members. */
    DIE_FOR_EACH_CHILD (child, type) {
        uint64_t start = 0;
        if (layout_find_offset(child, &start) && offset >= start &&
            (offset - start < layout_size(die_type(child)) ||
             (is_open_array(die_type(child)) && start == layout_flexible_offset(type))))
            find_pointees(die_type(child), offset - start, is_indexed, found, steps);
    }
}

Pointees layout_pointees_at(Die *type, uint64_t offset, bool is_indexed)
{
    Pointees found = {0};
    int steps = 0;
    find_pointees(type, offset, is_indexed, &found, &steps);
    return found.count <= G_N_ELEMENTS(found.types) && steps <= STEP_LIMIT ? found : (Pointees){0};
}

static bool has_part(Die *outer, const char *name, bool is_first, int *steps)
{
    if (!outer || ++*steps > STEP_LIMIT)
        return false;
    g_autofree char *own_name = layout_name(outer);
    if (g_str_equal(own_name, name))
        return true;
    outer = layout_definition(outer);
    if (die_tag(outer) == DW_TAG_array_type)
        return has_part(die_type(outer), name, is_first, steps);
    DIE_FOR_EACH_CHILD (child, outer) {
        /* A virtual base may well be the first. */
        uint64_t offset = 0;
        const bool is_part = layout_find_offset(child, &offset) || child->tag == DW_TAG_inheritance;
        if (is_part && (offset == 0 || !is_first) &&
            has_part(die_type(child), name, is_first, steps))
            return true;
    }
    return false;
}

bool layout_starts_with(Die *outer, const char *name)
{
    return has_part(outer, name, true, &(int){0});
}

bool layout_contains(Die *outer, const char *name)
{
    return has_part(outer, name, false, &(int){0});
}

bool layout_wraps(Die *outer, const char *name)
{
    g_autofree char *own_name = layout_name(outer);
    return !g_str_equal(own_name, name) && layout_starts_with(outer, name);
}

static bool has_member_like(Die *class, Die *member, uint64_t offset)
{
    DIE_FOR_EACH_CHILD (child, layout_definition(class)) {
        uint64_t start = 0;
        if (layout_find_offset(child, &start) && start == offset && die_name(child))
            return g_strcmp0(die_name(child), die_name(member)) == 0 &&
                   layout_size(die_type(child)) == layout_size(die_type(member));
    }
    return false;
}

bool layout_extends(Die *longer, Die *header)
{
    if (layout_size(longer) <= layout_size(header))
        return false;
    bool has_any = false;
    DIE_FOR_EACH_CHILD (member, layout_is_class(header) ? layout_definition(header) : NULL) {
        uint64_t offset = 0;
        if (!layout_find_offset(member, &offset))
            continue;
        if (!has_member_like(longer, member, offset))
            return false;
        has_any = true;
    }
    return has_any;
}

bool layout_has_base(Die *type)
{
    DIE_FOR_EACH_CHILD (child, layout_definition(type))
        if (child->tag == DW_TAG_inheritance)
            return true;
    return false;
}

bool layout_is_constructor(Die *class, Die *function)
{
    const char *const class_name = die_name(layout_definition(class));
    const char *const name = die_tag(function) == DW_TAG_subprogram ? die_name(function) : NULL;
    const size_t length = name ? strcspn(name, "<") : 0;
    return class_name && name && strcspn(class_name, "<") == length &&
           strncmp(name, class_name, length) == 0;
}

Die *layout_constructed_class(Die *function)
{
    Die *const declaration = die_declaration(function);
    Die *const class = declaration ? declaration->parent : NULL;
    return layout_is_class(class) && layout_is_constructor(class, declaration) ? class : NULL;
}

bool layout_has_constructor(Die *type)
{
    DIE_FOR_EACH_CHILD (child, layout_definition(type))
        if (layout_is_constructor(type, child) && !die_has(child, DW_AT_artificial))
            return true;
    return false;
}

bool layout_is_polymorphic(Die *type)
{
    return die_has(layout_definition(type), DW_AT_containing_type);
}

uint64_t layout_flexible_offset(Die *type)
{
    Die *last = NULL;
    uint64_t offset = 0;
    DIE_FOR_EACH_CHILD (child, layout_definition(type))
        if (layout_find_offset(child, &offset))
            last = child;
    return is_open_array(die_type(last)) && layout_read_location(last, &offset) ? offset : 0;
}
